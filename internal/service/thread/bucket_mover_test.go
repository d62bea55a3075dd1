package thread_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/facteur-mail/facteur/gen/api"
	"github.com/facteur-mail/facteur/internal/app/apptest"
	"github.com/facteur-mail/facteur/internal/platform/blob/blobtest"
	"github.com/facteur-mail/facteur/internal/service/thread"
)

// stallUpload receives a message, and returns once its upload has reached the bucket, which takes it at resume.
func stallUpload(ada apptest.Agent, bucket *blobtest.Server) (received api.Message, resume func()) {
	srv := ada.Server
	var stalled atomic.Bool
	resumed, taken := make(chan struct{}), make(chan struct{})
	bucket.Intercept(func(w http.ResponseWriter, r *http.Request, serve http.HandlerFunc) {
		if r.Method == http.MethodPut && !stalled.Swap(true) {
			<-resumed
			defer close(taken)
		}
		serve(w, r)
	})
	received = ada.ReceiveFile("figures")
	var moving sync.WaitGroup
	moving.Go(func() { _, _ = thread.Mover{DB: srv.DB}.Round(srv.T.Context()) }) // the test judges what it leaves
	resume = sync.OnceFunc(func() {
		close(resumed)
		<-taken
		moving.Wait()
	})
	srv.Await("the upload", stalled.Load)
	srv.T.Cleanup(resume)
	return received, resume
}

func awaitObjects(srv *apptest.Server, bucket *blobtest.Server, count int) {
	srv.T.Helper()
	srv.Await(fmt.Sprint(count, " objects"), func() bool {
		srv.Move()
		return len(apptest.Stored(bucket)) == count && srv.Count("objects") == count
	})
}

func TestMailDeletedDuringItsUploadLeavesNoObject(t *testing.T) {
	t.Parallel()
	ada, bucket := start(t)
	received, resume := stallUpload(ada, bucket)
	ada.Human().Do("delete_thread", Args{"thread_id": received.ThreadID, "confirm": true})
	_, err := thread.Mover{DB: ada.Server.DB}.Round(t.Context())
	ada.Server.Must(err)
	resume()
	awaitObjects(ada.Server, bucket, 0)
}

func TestAnUploadThatOutlivesItsLeaseLosesAndLeaksNothing(t *testing.T) {
	t.Parallel()
	ada, bucket := start(t)
	received, resume := stallUpload(ada, bucket)
	ada.Server.Clock.Jump(thread.MoveLease)
	awaitObjects(ada.Server, bucket, 1)
	resume()
	awaitObjects(ada.Server, bucket, 1)
	apptest.Equal(t, "file", ada.File(received), "figures")
}

// To the database, a request that took effect and was not answered is a node that died right after it.
func TestARequestWhoseAnswerIsLostLosesAndLeaksNothing(t *testing.T) {
	t.Parallel()
	ada, bucket := start(t)
	srv := ada.Server
	loseAnswersTo := func(method string, act func()) {
		var lost atomic.Bool
		bucket.Intercept(func(w http.ResponseWriter, r *http.Request, serve http.HandlerFunc) {
			if r.Method != method {
				serve(w, r)
				return
			}
			serve(httptest.NewRecorder(), r)
			w.WriteHeader(http.StatusBadRequest) // which is not tried again
			lost.Store(true)
		})
		act()
		srv.Await("a "+method, func() bool {
			_, _ = thread.Mover{DB: srv.DB}.Round(t.Context())
			return lost.Load()
		})
		bucket.Intercept(nil)
	}
	var received api.Message
	loseAnswersTo(http.MethodPut, func() { received = ada.ReceiveFile("figures") })
	apptest.Equal(t, "in the database, and in the bucket", []int{inDatabase(srv), len(apptest.Stored(bucket))}, []int{1, 1})
	srv.Clock.Jump(thread.MoveLease)
	awaitObjects(srv, bucket, 1)
	apptest.Equal(t, "file", ada.File(received), "figures")

	loseAnswersTo(http.MethodDelete, func() { ada.Human().Do("delete_thread", Args{"thread_id": received.ThreadID, "confirm": true}) })
	srv.Clock.Jump(thread.MoveLease)
	awaitObjects(srv, bucket, 0)
}

func TestMoversOnSeveralNodesRaceWithDeletionsAndUploadNothingTwice(t *testing.T) {
	t.Parallel()
	const messages = 30
	ada, bucket := start(t)
	srv, human := ada.Server, ada.Human()
	var (
		uploads atomic.Int64
		over    atomic.Bool
		moving  sync.WaitGroup
	)
	bucket.Intercept(func(w http.ResponseWriter, r *http.Request, serve http.HandlerFunc) {
		if r.Method == http.MethodPut {
			uploads.Add(1)
		}
		serve(w, r)
	})
	stop := func() {
		over.Store(true)
		moving.Wait()
	}
	defer stop()
	for _, node := range []*apptest.Server{srv, srv.Node()} {
		moving.Go(func() {
			for !over.Load() {
				if _, err := (thread.Mover{DB: node.DB}).Round(t.Context()); err != nil {
					t.Error(err)
					return
				}
			}
		})
	}
	kept := map[string]api.Message{}
	for i := range messages {
		file := fmt.Sprint("figures ", i)
		if received := ada.ReceiveFile(file); i%2 == 0 {
			human.Do("delete_thread", Args{"thread_id": received.ThreadID, "confirm": true})
		} else {
			kept[file] = received
		}
	}
	stop()
	srv.Await("what was deleted before its upload to be forgotten", func() bool {
		return srv.Count("objects WHERE digest IS NULL AND message_id IS NOT NULL") == 0
	})
	srv.Clock.Jump(thread.MoveLease)
	awaitObjects(srv, bucket, len(kept))
	for file, received := range kept {
		apptest.Equal(t, "file", ada.File(received), file)
	}
	if uploads.Load() > messages {
		t.Errorf("%d uploads for %d messages", uploads.Load(), messages)
	}
}
