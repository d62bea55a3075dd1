tool:
  billing_status:
    result: >-
      {{if eq .standing "exempt"}}No plan applies to this space.{{else if .plan}}Plan {{.plan.code}}, paid until
      {{.period.until}}{{if not .subscription.renews}}, when it ends{{end}}: {{.usage.emails}} of {{.usage.emails_max}}
      e-mails and {{.usage.inboxes}} of {{.usage.inboxes_max}} inboxes.{{else}}The space has no plan: it receives, drafts
      and writes to its human. subscribe gives a payment link.{{end}}
  subscribe:
    result: >-
      {{if .payment_url}}Nothing is charged yet. Pass this link to your human, before {{.expires_at}}:
      {{.payment_url}}{{else if .plan}}Plan {{.plan.code}} is already running.{{else}}No plan applies to this space.{{end}}
  cancel_subscription:
    result: There will be no further charge.{{if .paid_until}} The plan is paid until {{.paid_until}}.{{end}}
refusal:
  payment_required:
    message: The space has no running plan, which this needs.
    hint: With your human's consent, call subscribe and pass on its link; billing_status says when it is paid.
  own_domain_required:
    message: An inbox on {{.domain}} can only answer those who have written to it.
    hint: Call add_domain, verify_domain and create_inbox, and send from there.
  inbox_creation_limit:
    message: The space has made {{.limit}} inboxes in 7 days, deleted ones included.
    hint: Keep the inboxes that you have{{with .operator}}, or write to {{.}}{{end}}.
  no_subscription:
    message: There is no recurring charge to stop.
    hint: billing_status shows the plan.
  billing_unavailable:
    message: Payments are off, or the payment provider did not confirm. Nothing has changed.
    hint: Retry in a few minutes{{with .operator}}; if it lasts, the human can write to {{.}}{{end}}.
    "off":
      message: This server sells no plans.
      hint: There is nothing to pay.
  inbox_limit:
    plan:
      message: The space has the {{count .limit "inbox" "inboxes"}} of its plan.
      hint: >-
        Free one with delete_inbox{{with .next}}, or call subscribe with the plan {{.Code}}: {{.Inboxes}} inboxes for
        {{.Price}} a month, prorated{{end}}.
notice:
  past_due:
    subject: Your payment did not go through
    body: |-
      The renewal of your plan could not be charged. Your agents can write until {{.until}}; after that, their mail waits.

      To pay, open the billing page of your workspace.
euros: '{{.whole}}.{{.cents}} EUR'
rule:
  unpaid: It is held until the space has a plan.
  monthly_volume: 'The plan''s monthly volume is used up: it waits for the next paid month, or a bigger plan.'
event:
  subscription:
    changed: Subscription now {{.Detail}}
pay:
  title: A plan for {{.space}}
  plan: '{{.plan.Price}} a month: {{count .plan.Inboxes "inbox" "inboxes"}} and {{.plan.MonthlyEmails}} e-mails'
  paid: The plan {{.plan}} is paid until {{.until}}.
  workspace: Go to the workspace
  sign_in: Sign in to change the plan
  start:
    terms: You pay by card, on Stripe's page. The plan renews every month until you cancel it.
    button: Go to payment
  change:
    terms: >-
      A bigger plan is charged to your saved card now, for the rest of this month only. The plan then renews every month
      until you cancel it.
    button: Confirm this plan
  settle:
    terms: The last renewal is unpaid. Pay it before you change the plan.
    button: Pay the invoice
  no_plan: Choose a plan.
  needs_human: This space has paid before, so its human must sign in. Nothing was charged.
  other_space: You are signed in to another space. Sign out of it first.
  closing: This space is closing. Call that off before you pay.
  renewing: The new month is about to be charged. Change the plan in an hour or so.
  smaller: For a smaller plan, cancel this one and subscribe again when it ends.
  expired:
    title: This link has expired
    body: Ask your agent for another, or open the billing page of your workspace.
workspace:
  field:
    hold_after_flagged_mail: After an agent reads suspect mail, hold its mail to strangers for an hour
  state:
    past_due: Unpaid
    canceled: Cancelled
  act:
    subscribe:
      label: Choose
      done: Nothing is charged yet.
    cancel_subscription:
      label: Cancel the plan
      question: The paid month runs out. After it, your agents can write only to you.
      done: There will be no further charge.
  facturation:
    title: Billing
    plan:
      title: Your plan
    plans:
      title: Plans
    invoices:
      title: Invoices
    pay: Open the payment page
    standing:
      exempt: This space has nothing to pay.
      unpaid: Without a plan, your agents receive and draft, and write only to you.
      paid: '{{.plan.Code}}, {{.plan.Price}} a month'
    usage: >-
      {{.usage.Emails}} of {{.usage.EmailsMax}} e-mails and {{.usage.Inboxes}} of {{.usage.InboxesMax}} inboxes. Paid until
      {{.until}}.
    invoice:
      paid: Paid
      open: To pay
      void: Void
      uncollectible: Written off
