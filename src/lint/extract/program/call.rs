//! One call: what it does to the paths that it is given, and what it gives back.

use std::ops::Range;

use anyhow::Result;

use super::{AGES, Program, Purpose, Value, is_in_a_shared_place};
use crate::catalog::commands::Effect;
use crate::catalog::cues::{self, Cue};
use crate::catalog::functions::{self, FunctionSpec, Gives};
use crate::catalog::vocabulary::ARGUMENTS;
use crate::lint::extract::shell;
use crate::lint::name::meaning::{self, is_remote};
use crate::lint::name::{hole, spelling, temp};
use crate::lint::syntax::program::{Expression, Form};
use crate::text::words;

/// The keys under which an argument, or an entry of one, says how a file is opened.
const MODE_KEYS: [&str; 3] = ["mode", "flag", "flags"];
/// Stands for a time that is finer than a second.
const MOMENT: &str = "{time_ns}";

struct Call<'a> {
    written: &'a str,
    range: Range<usize>,
    receiver: Option<Value>,
    /// Each with its name, which is empty if it has none.
    arguments: Vec<(&'a str, Value)>,
}

impl Call<'_> {
    fn in_order(&self) -> impl Iterator<Item = &Value> {
        self.arguments
            .iter()
            .filter(|(name, _)| name.is_empty())
            .map(|(_, value)| value)
    }

    /// The receiver if that is a value rather than a module.
    fn subject(&self) -> Option<&Value> {
        let is_a_value = |value: &&Value| {
            value.is_list || !value.text.starts_with('{') || value.text.contains("}/")
        };
        self.receiver.as_ref().filter(is_a_value)
    }

    fn is_on_a_moment(&self) -> bool {
        let is_scaled = self.written.contains('*');
        let given = self.receiver.as_ref().or(self.in_order().next());
        given.is_some_and(|given| given.text == MOMENT) && !is_scaled
    }

    /// As in `terminal(command="make")`, which is how a text shows the call of an agent's tool; or as in
    /// `sp.run(["make"])`, where the module goes by another name.
    fn has_a_command(&self, name: &str) -> bool {
        let mut keys = self.arguments.iter().map(|(key, _)| key);
        match self.receiver {
            None => keys.any(|key| meaning::is_a_command_key(key)),
            Some(_) => name == "run" && self.in_order().next().is_some_and(|first| first.is_list),
        }
    }

    /// The pattern in `max(glob(pattern), key=getmtime)`.
    fn picked_by_age(&self) -> Option<&Value> {
        let (files, (_, key)) = (self.in_order().next()?, self.written.split_once("key=")?);
        let is_an_age = AGES.iter().any(|age| key.contains(age));
        (is_an_age && spelling::is_pattern(&files.text)).then_some(files)
    }

    fn unknown(&self) -> Value {
        let arguments = self.arguments.iter().map(|(_, value)| value);
        let inputs: Vec<_> = self.receiver.iter().chain(arguments).cloned().collect();
        Value::unknown(self.written, self.range.clone(), &inputs)
    }
}

impl<'a> Program<'a> {
    pub(super) fn call(
        &mut self,
        callee: &Expression,
        arguments: &[Expression],
        range: Range<usize>,
    ) -> Result<Value> {
        let (owners, name, object) = match &callee.form {
            Form::Member(object, name) => (
                last_words(self.text(&object.range)),
                self.text(name),
                Some(&**object),
            ),
            Form::Variable => ("", self.text(&callee.range), None),
            _ => ("", self.text(&callee.range), Some(callee)),
        };
        let owner = owners.rsplit('.').next().unwrap_or(owners);
        let is_own = matches!(owner, "" | "self" | "this" | "cls");
        let defined = self.by_name.get(name).copied().filter(|_| is_own);
        let spec = functions::find(owner, name).filter(|_| defined.is_none());
        if spec.is_some_and(|spec| spec.is_test)
            || is_remote(owners) && spec.is_some_and(|spec| spec.gives.is_none())
        {
            return Ok(Value::unknown(self.text(&range), range, &[]));
        }
        let receiver = object.map(|object| self.evaluate(object)).transpose()?;
        if let Some(list) = &receiver
            && let Some(result) = self.on_a_list(owners, name, list, arguments)?
        {
            return Ok(Value { range, ..result });
        }
        let mut call = Call {
            written: self.text(&range),
            range,
            receiver,
            arguments: Vec::new(),
        };
        for argument in arguments {
            self.add_argument(argument, &mut call)?;
        }
        let result = match (defined, spec) {
            (Some(index), _) => self
                .call_defined(index, &call.arguments)?
                .filter(|result| !result.text.is_empty()),
            (None, Some(spec)) => self.apply(spec, &call)?,
            (None, None) if call.has_a_command(name) && !is_remote(name) && !is_remote(owners) => {
                self.start(&call).map(|()| None)?
            }
            (None, None) => self.guess(name, &call),
        };
        Ok(result.map_or_else(
            || call.unknown(),
            |value| Value {
                range: call.range.clone(),
                ..value
            },
        ))
    }

    /// The entries of an options record count as arguments with names.
    fn add_argument(&mut self, argument: &Expression, call: &mut Call<'a>) -> Result<()> {
        match &argument.form {
            Form::List(entries)
                if entries
                    .iter()
                    .any(|entry| matches!(entry.form, Form::Pair(..))) =>
            {
                for entry in entries {
                    let name = if let Form::Pair(key, _) = &entry.form {
                        key
                    } else {
                        &entry.range
                    };
                    call.arguments
                        .push((self.text(name), self.evaluate(entry)?));
                }
            }
            Form::Pair(name, value) => call
                .arguments
                .push((self.text(name), self.evaluate(value)?)),
            _ => call.arguments.push(("", self.evaluate(argument)?)),
        }
        Ok(())
    }

    fn apply(&mut self, spec: &FunctionSpec, call: &Call) -> Result<Option<Value>> {
        let first_access = self.reading.facts.accesses.len();
        let is_shown = self.purpose == Purpose::Shown;
        let adjusted = |effect| {
            if spec.logs && is_shown {
                Effect::Name
            } else if spec.has_mode || effect == Effect::Overwrite {
                mode(spec, call).unwrap_or(effect)
            } else {
                effect
            }
        };
        match (spec.receiver, call.subject()) {
            (Some(effect), Some(path))
                if is_in_a_shared_place(&path.text) || path.text.ends_with(".lock") =>
            {
                self.touch(path, adjusted(effect))
            }
            _ => {
                let named = call
                    .arguments
                    .iter()
                    .filter(|(name, _)| words::any_in(name, &ARGUMENTS.path_keys));
                for (value, &effect) in call
                    .in_order()
                    .chain(named.map(|(_, value)| value))
                    .zip(&spec.arguments)
                {
                    self.touch(value, adjusted(effect));
                }
            }
        }
        let is_private = ["0o600", "0o700", "0600", "0700"]
            .iter()
            .any(|mode| call.written.contains(mode));
        for access in &mut self.reading.facts.accesses[first_access..] {
            access.private_mode = is_private;
        }
        if spec.picks
            && let Some(files) = call.picked_by_age()
        {
            self.touch(files, Effect::PickNewest);
        }
        if spec.loads {
            call.in_order()
                .take(1)
                .for_each(|module| self.load(&module.text, &call.range));
        }
        if spec.runs {
            self.start(call)?;
        }
        if spec.lists && call.in_order().next().is_some_and(Value::is_temp) {
            return Ok(self.entries_by_prefix(call.range.clone()));
        }
        if spec.shortens && call.is_on_a_moment() {
            return Ok(Some(Value::known("{date}", call.range.clone())));
        }
        Ok(spec.gives.and_then(|gives| result(gives, call)))
    }

    /// `run("ls -l")`, `run(["ls", "-l"])` or `spawn("ls", ["-l"])`.
    fn start(&mut self, call: &Call) -> Result<()> {
        let named = call
            .arguments
            .iter()
            .filter(|(name, _)| *name == "args" || meaning::is_a_command_key(name))
            .map(|(_, value)| value);
        let words: Vec<_> = named
            .chain(call.in_order())
            .filter(|value| !value.text.is_empty())
            .cloned()
            .collect();
        let command = match &words[..] {
            [] => return Ok(()),
            [line, ..] if line.is_list || line.text.contains(' ') => line.clone(),
            _ => Value::list(words, call.range.clone()),
        };
        for (_, folder) in call.arguments.iter().filter(|(name, _)| *name == "cwd") {
            self.touch(folder, Effect::Enter);
        }
        for (_, settings) in call.arguments.iter().filter(|(name, _)| *name == "env") {
            self.touch(settings, Effect::Use);
        }
        shell::read_command(&command.command_line(self.source), self.reading.deeper()?)
    }

    fn guess(&mut self, name: &str, call: &Call) -> Option<Value> {
        for (key, value) in call
            .arguments
            .iter()
            .filter(|(key, _)| !words::any_in(key, &ARGUMENTS.text_keys))
        {
            let effect = match self.purpose {
                _ if name.starts_with("append") => Effect::Append,
                _ if is_a_question(name) => Effect::Name,
                // Here and in `apply`: the log of the application that is shown.
                Purpose::Shown if key.to_ascii_lowercase().starts_with("log") => Effect::Name,
                _ if meaning::says_write(name) || meaning::says_write(key) => Effect::Overwrite,
                Purpose::Run => Effect::Use,
                Purpose::Shown => Effect::Name,
            };
            self.touch(value, effect);
            if *key == "prompt" || matches!(name, "Task" | "Agent") && key.is_empty() {
                self.hand_over(value);
            }
        }
        None
    }

    /// The temp paths in a prompt for another agent.
    fn hand_over(&mut self, prompt: &Value) {
        let written = self.text(&prompt.range);
        // Not a path that the program goes on to fill in or extend.
        let whole = temp::paths(&prompt.text).into_iter();
        let whole: Vec<_> = whole.map(|path| &prompt.text[path]).collect();
        let is_meant = |(_, line): &(usize, &str)| !cues::has(line, Cue::Forbid);
        for (at, line) in temp::lines(written).filter(is_meant) {
            for path in temp::paths(line) {
                let start = prompt.range.start + at;
                let value = Value::known(&line[path.clone()], start + path.start..start + path.end);
                if whole.contains(&&*value.text) {
                    self.touch(&value, Effect::Consume);
                }
            }
        }
    }
}

/// What `"w"`, `{flag: "a"}` or `O_EXCL` makes of a call.
fn mode(spec: &FunctionSpec, call: &Call) -> Option<Effect> {
    let named = call
        .arguments
        .iter()
        .filter(|(name, _)| MODE_KEYS.contains(name))
        .map(|(_, value)| value);
    let is_a_mode =
        |text: &&str| text.len() <= "w+b".len() && text.chars().all(|c| "rwaxbt+".contains(c));
    let letters = named
        .chain(call.in_order().filter(|_| spec.has_mode))
        .map(|value| value.text.as_str())
        .find(is_a_mode);
    let says = |letter, flag| {
        letters.is_some_and(|mode| mode.contains(letter)) || call.written.contains(flag)
    };
    let modes = [
        ('x', "O_EXCL", Effect::Lock),
        ('a', "O_APPEND", Effect::Append),
        ('w', "O_CREAT", Effect::Overwrite),
    ];
    modes
        .into_iter()
        .find_map(|(letter, flag, effect)| says(letter, flag).then_some(effect))
}

fn result(gives: Gives, call: &Call) -> Option<Value> {
    let range = call.range.clone();
    let arguments: Vec<_> = call.in_order().cloned().collect();
    let subject = call.subject();
    Some(match (gives, subject, &arguments[..]) {
        (Gives::TempDirectory, ..) => Value::known(temp::DIRECTORY, range),
        (Gives::HomeDirectory, ..) => Value::known("${HOME}", range),
        (Gives::Private, ..) => Value::known("{mkdtemp}", range),
        (Gives::Joined, Some(list), [glue]) | (Gives::Joined, Some(glue), [list])
            if list.is_list =>
        {
            let items: Vec<_> = list.items().into_iter().map(|(text, _)| text).collect();
            Value::known(&items.join(&glue.text), range)
        }
        // `parts.join("-")`.
        (Gives::Joined, None, [glue])
            if !glue.text.contains(char::is_alphanumeric) && call.receiver.is_some() =>
        {
            return None;
        }
        (Gives::Joined, ..) => {
            let all: Vec<_> = subject.into_iter().chain(&arguments).cloned().collect();
            (!all.is_empty()).then(|| Value::path(&all, range))?
        }
        (Gives::Same | Gives::Receiver, Some(value), _) | (Gives::Same, None, [value, ..]) => {
            value.clone()
        }
        (Gives::Folder, _, [path]) if path.is_temp() => {
            Value::known(&format!("{}/..", path.text), range)
        }
        (Gives::Extended, Some(path), [ending]) => {
            Value::joined(vec![path.clone(), ending.clone()], range)
        }
        (Gives::Formatted, Some(template), _) => {
            let values = call
                .arguments
                .iter()
                .map(|(_, value)| value.clone())
                .collect();
            Value::formatted(&template.text, &Value::list(values, 0..0), range)
        }
        (Gives::Setting, _, [name, default @ ..]) => {
            let setting = Value::known(&format!("${{{}}}", name.text), range.clone());
            Value::either([&[setting], default].concat(), range)
        }
        (Gives::Default, _, [_, .., default]) if default.is_temp() => default.clone(),
        (Gives::Default, _, [.., key, default]) if key.names_an_id() => {
            let id = Value::known(&format!("{{{}}}", key.text), range.clone());
            match hole::is_given_to_each_hook(&key.text) {
                true => id,
                false => Value::either(vec![id, default.clone()], range),
            }
        }
        (Gives::Moment, ..) => Value::known(MOMENT, range),
        _ => return None,
    })
}

/// `sandbox.files` in `(await a).sandbox.files`.
fn last_words(owner: &str) -> &str {
    let before = owner.trim_end_matches(|c| words::is_identifier_char(c) || c == '.');
    Some(&owner[before.len()..])
        .filter(|words| !words.is_empty())
        .unwrap_or(owner)
}

/// `isInside` and `has_prefix` only compare what they are given.
fn is_a_question(function: &str) -> bool {
    matches!(
        words::of(&words::split_humps(function)).next(),
        Some("is" | "has")
    )
}
