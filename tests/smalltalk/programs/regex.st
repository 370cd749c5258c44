{ 'abc' matchesRegex: 'a.c'. 'abcd' matchesRegex: 'a.c'. 'abcd' prefixMatchesRegex: 'a.c'.
  '25' matchesRegex: '\d|\d\d'. 'ÉA' matchesRegexIgnoringCase: 'é[^b-z]'. 'B' matchesRegexIgnoringCase: '[^b]' }
  printNl.  "expect: #(true false true true true false)"
('one, two_2;três' allRegexMatches: '\w+') asArray printNl.  "expect: #('one' 'two_2' 'três')"
('a1b22' allRangesOfRegexMatches: '[[:digit:]]{1,2}') asArray printNl.  "expect: {(2 to: 2). (4 to: 5)}"
('cat concat' copyWithRegex: '\<cat\>' matchesReplacedWith: 'dog') printNl.  "expect: 'dog concat'"
('ab' copyWithRegex: 'x*' matchesTranslatedUsing: [ :each | '-' ]) printNl.  "expect: '-a-b-'"
('a, b ,c' splitOn: '\s*,\s*' asRegex) asArray printNl.  "expect: #('a' 'b' 'c')"
('tea ten' regex: ':^isVowel:+e(?!a)' matchesCollect: #size) asArray printNl.  "expect: #(3)"

| date |
date := '(\d+)(-(\d+))*(x)?' asRegex.
(date search: 'on 2020-1-31.') printNl.  "expect: true"
((1 to: date subexpressionCount) collect: [ :i | date subexpression: i ]) printNl.
"expect: #('2020-1-31' '2020' '-31' '31' nil)"
(date subexpressions: 4) printNl.  "expect: #('1' '31')"

((String new: 500000 withAll: $a) matchesRegex: 'a*a') printNl.  "expect: true"
#('(a' 'a)' '*a' '(a*)*' '[b-a]') do: [ :each |
  [ each asRegex ] on: RegexSyntaxError do: [ :error | error messageText displayNl ] ].
"expect: the expression ends too soon, at 2 in '(a'"
"expect: nothing opens this ), at 1 in 'a)'"
"expect: there is nothing to repeat, at 1 in '*a'"
"expect: what is repeated must not match the empty text, at 5 in '(a*)*'"
"expect: this range runs backwards, at 4 in '[b-a]'"
