//go:build interop

package browser_test

import (
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"github.com/facteur-mail/facteur/gen/api"
	"github.com/facteur-mail/facteur/internal/app/apptest"
)

func onAPhone(t *testing.T) (apptest.Agent, *tab) {
	t.Helper()
	ada := apptest.Start(t, "PACING=off").Init("ada")
	b := signIn(t, ada)
	b.do(chromedp.EmulateViewport(320, 568, chromedp.EmulateTouch))
	return ada, b
}

func TestTheMenuLeavesAPhoneRoomForThePage(t *testing.T) {
	_, b := onAPhone(t)
	b.until(`page.querySelector("aside").offsetHeight < innerHeight / 5`)
	b.press("Menu")
	b.press("Blocks")
	b.sees("Nobody is blocked")
	b.until(`page.querySelector("aside").offsetHeight < innerHeight / 5`)
}

func TestADoubleTapApprovesOneDraft(t *testing.T) {
	ada, b := onAPhone(t)
	next := ada.Draft("carol@outside.test")
	ada.Draft(bob)
	b.open("/approvals")
	// The second tap comes as soon as the next draft shows, and the browser counts it as a first.
	busy := b.until(`{
		const tap = () => page.querySelector("#verdict .primary").dispatchEvent(new MouseEvent("click", {bubbles: true, cancelable: true, detail: 1}));
		if (window.busy) tapped.disconnect();
		if (window.tapped) return window.busy;
		window.tapped = new MutationObserver(() => setTimeout(() => (tap(), window.busy ??= String(!!page.querySelector("[aria-busy]")))));
		tapped.observe(page.body, {childList: true});
		tap();
	}`)
	apptest.Equal(t, "a second form was sent", busy, "false")
	b.sees("The message to " + bob)
	apptest.Equal(t, "the next draft", ada.Message(next.ID).Message.Status, api.MessageStatusDraft)

	b.until(`(page.querySelector("#verdict .primary").dispatchEvent(new MouseEvent("click", {bubbles: true, cancelable: true, detail: 1, clientY: 300})), true)`)
	b.sees("The message to carol@") // a tap elsewhere is meant, however quick
}

func TestAnEditOutlivesAStrayTapAndTheSession(t *testing.T) {
	ada, b := onAPhone(t)
	draft := ada.Draft(bob)
	b.open("/approvals")
	b.press("Edit")
	b.write("text", "In my own words.")

	b.until(`(window.asked = 0, window.confirm = () => (asked++, false), true)`)
	b.press("Threads")
	b.until(`(history.back(), true)`)
	b.until(`asked === 2 && location.search.includes("edit")`)

	b.until(`(fetch("/signout", {method: "POST", body: new URLSearchParams({csrf: page.getElementsByName("csrf")[0].value})}).then(() => window.out = true), true)`)
	b.until(`window.out`)
	b.press("Save")
	b.sees("Your session has ended")

	b.srv.Advance(time.Minute)
	b.until(`(window.other = open(page.querySelector("#ended a").href), true)`)
	b.page = "other.document"
	b.until(`(page.getElementsByName("email")[0].value = %s, page.forms[0].submit(), true)`, ada.HumanEmail)
	b.until(`page.getElementsByName("code").length > 0`)
	b.until(`(page.getElementsByName("code")[0].value = %s, page.forms[0].submit(), true)`, b.srv.SignInCode(ada.HumanEmail))
	b.sees("Awaiting a decision")
	b.page = "document"
	b.until(`(other.close(), page.getElementById("ended").hidden)`)
	b.press("Save")
	b.sees("Saved.")
	apptest.Equal(t, "the draft", ada.Message(draft.ID).Message.Text, "In my own words.")
}
