; A definition is also used by being imported.
(import_specifier name: (identifier) @name) @reference.type
(import_clause (identifier) @name) @reference.type
(export_statement (lexical_declaration (variable_declarator name: (identifier) @name) @definition.constant))
