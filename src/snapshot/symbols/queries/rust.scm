; The stock query sees neither `a::b()` nor a type that is only named.
(scoped_identifier name: (identifier) @name) @reference.call
(scoped_identifier path: (identifier) @name) @reference.type
(type_identifier) @name @reference.type
(function_signature_item name: (identifier) @name) @definition.method
