extends: [recommended-strict] # every warning is an error
telemetry: off
rules:
  info-license: off # the project has not chosen a licence, and the spec must not invent one
