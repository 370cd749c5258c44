"Spreads its time evenly over 1,500 branchy methods, so that none of them is ever very hot."

| seed below classes total |
seed := 11.
below := [ :n | seed := seed * 1309 + 13849 & 65535. seed // 16 % n ].
classes := (1 to: 100) collect: [ :class |
  | source |
  source := 'Part' + class printString + ' = ( | state | start = ( state := 1 )'.
  1 to: 15 do: [ :method |
    | number |
    number := [ ((below value: 7) + 2) printString ].
    source := source + ' step' + method printString + ': x = ( | y | y := x * ' + number value +
      ' + state % 1009. y % ' + number value + ' = 0 ifTrue: [ state := y ] ifFalse: [ y := y + ' +
      number value + ' ]. y > 500 ifTrue: [ y := (y max: state) - ' + number value +
      ' ]. 1 to: y % 3 do: [ :i | y := y + i ]. ^ ' +
      (method % 3 = 0 ifTrue: [ 'y' ] ifFalse: [ 'self step' + (method + 1) printString + ': y' ]) +
      ' )' ].
  system evaluate: source + ' run: x = ( ^ self step13: (self step10: (self step7: (self step4: ' +
    '(self step1: x)))) ) )' ].
total := 0.
classes := classes collect: [ :each | each new start ].
1 to: 6000 do: [ :round | classes do: [ :each | total := each run: total + round ] ].
total println.
