-- With the set-up from the manual: types a race, applies its fix, and prints the buffer.
vim.lsp.config("promptlint", { cmd = { arg[1], "lsp" }, filetypes = { "markdown" }, root_markers = { ".git" } })
vim.lsp.enable("promptlint")
vim.cmd("filetype on")
vim.cmd.edit("AGENTS.md")

local function wait_for(count)
  local function is_so()
    return #vim.lsp.get_clients({ bufnr = 0 }) == 1 and #vim.diagnostic.get(0) == count
  end
  assert(vim.wait(60000, is_so), "never got " .. count .. " diagnostics")
end

wait_for(0)
vim.api.nvim_buf_set_lines(0, -1, -1, true, { "", "```sh", "echo 😀 > /tmp/make.log", "tail /tmp/make.log", "```" })
wait_for(1)
local found = vim.diagnostic.get(0)[1]
local text = vim.api.nvim_buf_get_text(0, found.lnum, found.col, found.end_lnum, found.end_col, {})[1]
assert(found.code == "fixed-temp-path" and text == "/tmp/make.log", vim.inspect(found))

vim.api.nvim_win_set_cursor(0, { found.lnum + 1, found.col })
vim.lsp.buf.code_action({
  apply = true,
  filter = function(action)
    return action.isPreferred
  end,
})
wait_for(0)
io.stdout:write(table.concat(vim.api.nvim_buf_get_lines(0, 0, -1, true), "\n"))
