refusal:
  unavailable:
    storage:
      message: The store that holds original messages and files cannot be read now. Nothing has changed.
      hint: Retry in {{.seconds}} seconds. The text of messages can still be read.
