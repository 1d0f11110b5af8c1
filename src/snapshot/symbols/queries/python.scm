; A class is also used by being imported or extended.
(import_from_statement name: (dotted_name (identifier) @name)) @reference.type
(class_definition superclasses: (argument_list [(identifier) @name (attribute attribute: (identifier) @name)])) @reference.class
(type (identifier) @name) @reference.type
