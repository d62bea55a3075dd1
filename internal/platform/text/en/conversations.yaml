tool:
  escalate_thread:
    result: >-
      Thread {{.thread.id}} is with your human. Leave it: if they give it back, wait_for_message and get_thread show their
      instruction.
  return_thread:
    result: Thread {{.thread.id}} is back with the agents, with your instruction.
refusal:
  recipient_unclear:
    message: Several people are in this thread, and the call does not say whom the reply is for.
    hint: 'Give to, one of: {{list .choices}}. Or give reply_all: true, for everyone on the last incoming message.'
  automatic_mail:
    message: This thread holds only automatic mail, which expects no answer.
    hint: Leave it.{{with .address}} To write all the same, give to = {{.}}.{{end}}
  not_escalated:
    message: This thread is not with the human.
    hint: 'list_threads with escalated: true gives those that are.'
  cc_not_allowed:
    unproven:
      message: '{{.address}} has not written, and the message that names them cannot be shown to be genuine.'
      hint: Answer its author alone, with to. To reach the others, use send_email.
    only_copied:
      message: One thread can write to at most {{.limit}} people who have only been copied.
      hint: Answer the author with to, and name in cc those who need it.
    too_many:
      message: A message has at most {{.limit}} recipients.
      hint: Answer the author with to, and name in cc those who need it.
  public_mail_domain:
    colleagues:
      message: Anyone can get an address at {{.domain}}, so it cannot be listed whole.
      hint: List each colleague's own address.
  invalid_argument:
    participant:
      message: '{{.param}} is not a participant of this thread.'
      hint: 'Give one of: {{list .choices}}. To write to someone else, use send_email or forward_message.'
    with_to:
      message: '{{.param}} cannot go with to.'
      hint: Give to for one participant, or reply_all for everyone.
    not_own:
      message: '{{.param}} cannot list {{.party}} in this space.'
      hint: List the domains that you have verified, and single addresses at your own domain, unless it is a public provider's.
event:
  thread:
    escalated: Thread with {{.Contact}} handed to the human
    returned: Thread with {{.Contact}} given back to the agents
notice:
  escalations:
    subject: '{{count .new "thread needs" "threads need"}} you in "{{.space}}"'
    body: |-
      An agent has handed you {{count .new "thread" "threads"}}, with a note. No agent takes such a thread up until you give it back.

      {{with .link}}Answer it, or give it back with an instruction, in the workspace: {{.}}{{else}}Open Today in the workspace, or ask your assistant for activity_report.{{end}}
