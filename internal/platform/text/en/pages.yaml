page:
  unsubscribe:
    title: Unsubscribe
    question: Should {{.Sender}} stop writing to {{.Recipient}}?
    button: Unsubscribe
  unsubscribed:
    title: '{{if .Test}}This was a test{{else}}You are unsubscribed{{end}}'
    body: >-
      {{if .Test}}The link of a test message changes nothing.{{else}}{{.Recipient}} will get no more mail from
      {{.Sender}}.{{end}}
  gone:
    title: This link no longer works
    body: It is incomplete or has expired, or what it led to has been erased.
  sandbox:
    title: Sandbox
    intro: 'Nothing leaves this machine. Mail to outside addresses is shown below, newest first. These addresses answer:'
    empty: No mail since the server started.
    correspondent:
      reply: answers as a person would
      group: answers with a second person in Cc
      away: is out of the office
      stop: answers STOP
      bounce: does not exist
      complaint: reports the message as spam
      code: sends a verification code
