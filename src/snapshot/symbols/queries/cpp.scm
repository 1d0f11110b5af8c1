(qualified_identifier name: (identifier) @name) @reference.call
(qualified_identifier scope: (namespace_identifier) @name) @reference.type
(template_function name: (identifier) @name) @reference.call
