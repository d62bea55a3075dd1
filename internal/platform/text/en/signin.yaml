refusal:
  csrf_refused:
    message: The request lacks its page's token.
    hint: Reload the page.
  invalid_argument:
    form:
      message: The form cannot be read.
      hint: Reload the page.
  unauthorized:
    connect:
      message: /connect takes only the OAuth token of a human's assistant.
      hint: Let the assistant sign you in. An agent uses its key at /mcp.
event:
  session:
    opened: Sign-in to the workspace
  connection:
    created: Assistant "{{.Detail}}" connected
signin:
  actor: Workspace
  title: Sign in
  intro: There is no password. We mail a code to the human in charge of the space.
  email: Your e-mail address
  send: Send me a code
  code_title: Check your mail
  sent: If {{.email}} is the human of a space here, a code is on its way.
  sandbox: This is a sandbox, so no mail leaves. Read the code at
  code: Code
  enter: Sign in
  no_mail: No new mail? An earlier code may still work, and another can be sent after a minute.
  again: Start again
  choose: Choose a space
  ticket: This link signs you in to the space "{{.space}}". It works once.
  bad_address: That is not an e-mail address.
  bad_code: That code is wrong, or no longer works. After ten tries, ask for another.
  bad_ticket: That link has been used, or has expired. Ask for a code instead.
  refused: That did not work
  home: Back to the workspace
consent:
  title: Connect an assistant
  asks: '"{{.client}}" asks to act for you in the space "{{.space}}".'
  powers: It will be able to read and send mail, approve drafts, and change inboxes, keys and settings, until you revoke it.
  name: Its name comes from
  unvouched: The application itself. Nobody has checked it.
  destination: You will be sent to
  on_this_device: This is a program on your own device. We cannot tell which.
  warning: Go on only if you have just started this yourself, from your own assistant. An agent that you supervise needs a key instead, or it could approve its own mail.
  allow: Connect
  deny: Refuse
  other_space: Use another space
  invalid: The assistant's request cannot be accepted. Remove Facteur from the assistant, then add it again.
  back: Go back to {{.destination}}
notice:
  connection:
    created:
      subject: An assistant is connected to "{{.space}}"
      body: |-
        "{{.name}}", at {{.destination}}, can now act for you: it can read and send mail, and approve drafts.

        If you did not connect it, revoke it in the workspace or with revoke_key.
    compromised:
      subject: An assistant was disconnected from "{{.space}}"
      body: |-
        A secret of "{{.name}}" that works only once was used twice, so someone else may hold a copy. The connection has been ended.

        Connect the assistant again if you still need it.
  drafts:
    subject: '{{count .waiting "draft awaits" "drafts await"}} your approval in "{{.space}}"'
    body: |-
      {{count .waiting "draft is" "drafts are"}} waiting{{if ne .new .waiting}}, {{.new}} of them new{{end}}. A draft leaves only once you approve it.

      {{with .link}}Read, edit, approve or cancel in the workspace: {{.}}{{else}}Open Approvals in the workspace, or ask your assistant for list_drafts.{{end}}
  skipped:
    subject: A message for {{.address}} could not be fetched
    body: |-
      The provider of {{.address}} refuses to hand over one of its messages, so your agent has not seen it. Later mail still arrives.

      The message is asked for again every few minutes. Meanwhile you can read it at the provider.
  signin_code:
    subject: Your code to sign in to Facteur
    body: |-
      Your sign-in code is {{.code}}

      It is good for 15 minutes. {{say "notice.signin_warning" .}}
  signin_long_code:
    subject: Your code to sign in to Facteur
    body: |-
      Your sign-in code is {{.code}}

      It is good for an hour. It is longer than usual because many codes were asked for or tried for your address. {{say "notice.signin_warning" .}}
  signin_warning: |-
    Type it yourself at {{.server}}, and never give it to an agent: whoever has it can approve mail in your name.

    If you did not ask for it, do nothing.
