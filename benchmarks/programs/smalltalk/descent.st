"Scans, parses and folds arithmetic: methods that call each other in a circle."

Parser = (
  | text position |
  parse: aString = ( text := aString. position := 1. ^ self sum )
  peek = ( ^ position > text size ifTrue: [ $; ] ifFalse: [ text at: position ] )
  accept: character = (
    self peek = character ifFalse: [ ^ false ].
    position := position + 1.
    ^ true )
  sum = (
    | value |
    value := self product.
    [ self peek = $+ or: [ self peek = $- ] ] whileTrue: [
      (self accept: $+)
        ifTrue: [ value := value + self product ]
        ifFalse: [ self accept: $-. value := value - self product ] ].
    ^ value )
  product = (
    | value |
    value := self factor.
    [ self accept: $* ] whileTrue: [ value := value * self factor % 10007 ].
    ^ value )
  factor = (
    | value |
    (self accept: $-) ifTrue: [ ^ self factor negated ].
    (self accept: $() ifTrue: [ value := self sum. self accept: $). ^ value ].
    value := 0.
    [ self peek isDigit ] whileTrue: [
      value := value * 10 + self peek value - $0 value.
      position := position + 1 ].
    ^ value )
)

| seed below write texts total |
seed := 9.
below := [ :n | seed := seed * 1309 + 13849 & 65535. seed // 16 % n ].
write := [ :depth |
  | kind |
  kind := depth = 0 ifTrue: [ 0 ] ifFalse: [ below value: 8 ].
  kind = 0 ifTrue: [ (below value: 300) printString ] ifFalse: [
    kind = 1 ifTrue: [ '-' + (write value: depth - 1) ] ifFalse: [
      kind < 4 ifTrue: [ '(' + (write value: depth - 1) + ')' ] ifFalse: [
        (write value: depth - 1) + (#('+' '-' '*' '+') at: kind - 3) + (write value: depth - 1) ] ] ] ].
texts := (1 to: 40) collect: [ :each | write value: 9 ].
total := 0.
1 to: 1000 do: [ :round | texts do: [ :each | total := (total + (Parser new parse: each)) % 1000003 ] ].
total println.
