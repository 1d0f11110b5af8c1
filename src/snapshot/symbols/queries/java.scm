(enum_declaration name: (identifier) @name) @definition.class
(record_declaration name: (identifier) @name) @definition.class
(type_identifier) @name @reference.type
(method_invocation object: (identifier) @name) @reference.type
