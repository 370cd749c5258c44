A = Layer ( )
B = Layer ( )
C = Layer ( )
Leaver = ( leave = ( A activeDuring: [ ^ A isActive ] ) )
| show later |
show := [ Layer active printString println ].
Layer with: { A. B. C } do: [ A activeDuring: show ].  "expect: {B. C. A}"
B activate. A activate.
C activeDuring: [ B activeDuring: show ].  "expect: {A. C. B}"
Layer without: { A. C } do: [ show value. A activeDuring: show ].
"expect: {B}"
"expect: {B. A}"
A deactivate.

"A global change inside a block lasts, and a scoped deactivation hides it until then."
C inactiveDuring: [ C activate. B deactivate. show value ].  "expect: #()"
show value.  "expect: {C}"
C deactivate.

Leaver new leave println.  "expect: true"
[ A activeDuring: [ 1 / 0 ] ] on: ZeroDivide do: show.  "expect: {A}"
[ [ A activeDuring: [ 1 / 0 ] ] ensure: show ] on: ZeroDivide do: [ ].  "expect: #()"
later := A activeDuring: [ [ A isActive ] ].
later value println.  "expect: false"
Layer with: (OrderedCollection with: B) do: show.  "expect: {B}"
