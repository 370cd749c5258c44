"In a .som file, a field hides an inherited one of the same name. A migration keeps each value with
 its class."
| folder define object show |
"Creating a folder fails if it exists, so runs at the same time each get their own."
folder := (1 to: 10000) detect: [ :i |
  [ (FileLocator temp / ('weft-fields-', i printString)) createDirectory. true ] on: Error do: [ false ] ].
folder := FileLocator temp / ('weft-fields-', folder printString).
define := [ :text |
  | file |
  file := folder / (text substrings first, '.som').
  file writeStreamDo: [ :out | out << text ].
  [ file fileIn ] ensure: [ file delete ] ].
show := [ { object base. object own } printString println ].

[
  define value: 'Base = ( | x | base = ( ^ x ) base: value = ( x := value ) )'.
  define value: 'Derived = Base ( | x | own = ( ^ x ) own: value = ( x := value ) )'.
  object := Derived new base: 1; own: 2.

  define value: 'Base = ( | pad x | base = ( ^ x ) )'.
  show value.  "expect: #(1 2)"
  define value: 'Derived = Base ( | pad x | own = ( ^ x ) )'.
  show value.  "expect: #(1 2)"
  define value: 'Base = ( base = ( ^ #gone ) )'.
  show value.  "expect: #(#gone 2)"
  define value: 'Base = ( | x | base = ( ^ x ) )'.
  show value.  "expect: #(nil 2)"

  "The names stay the same here, but the inherited field is another."
  define value: 'Other = ( | y x | base = ( ^ x ) base: value = ( x := value ) )'.
  define value: 'Derived = Other ( | x | own = ( ^ x ) )'.
  show value.  "expect: #(nil 2)"
  object base: 3.
  define value: 'Derived = Other ( own = ( ^ x ) )'.
  show value.  "expect: #(3 3)"

  "A field that moves to a subclass takes its value along."
  define value: 'Derived = ( | x | base = ( ^ #none ) own = ( ^ x ) )'.
  show value.  "expect: #(#none 3)"

  define value: 'Parent = ( ---- | n | parent = ( ^ n ) parent: value = ( n := value ) )'.
  define value: 'Child = Parent ( ---- | n | child = ( ^ n ) child: value = ( n := value ) )'.
  Child parent: 1; child: 2.
  define value: 'Parent = ( ---- parent = ( ^ #gone ) )'.
  Child child println.  "expect: 2"

  "A running method does not take a subclass's field for the one that it has lost."
  define value: 'Upper = ( | x | drop = ( system evaluate: ''Upper = ( )''. ^ x ) )'.
  define value: 'Lower = Upper ( | x | own: value = ( x := value ) )'.
  ([ (Lower new own: 2) drop ] on: Error do: [ :e | e messageText ]) println.
  "expect: self no longer has the field x"
] ensure: [ folder delete ]
