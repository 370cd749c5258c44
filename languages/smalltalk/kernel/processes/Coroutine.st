"A native stack with its frames, for Process and Generator. nil stands for the main one."
Coroutine = (
  "Runs the receiver until it suspends or ends. A generator's starts by sending run to the value."
  resume: value = primitive
  ----
  "It starts by sending runActive to Processor, with no scoped layer."
  forProcess = primitive
  forGenerator = primitive
  running = primitive
  suspend = primitive
  transferTo: coroutine = primitive
)
