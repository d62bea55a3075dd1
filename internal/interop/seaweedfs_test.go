//go:build interop

package interop_test

import (
	"fmt"
	"log/slog"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/minio/minio-go/v7"
	"github.com/minio/minio-go/v7/pkg/credentials"

	"github.com/facteur-mail/facteur/gen/tools"
	"github.com/facteur-mail/facteur/internal/app"
	"github.com/facteur-mail/facteur/internal/app/apptest"
	"github.com/facteur-mail/facteur/internal/platform/postgres/pgtest"
	"github.com/facteur-mail/facteur/internal/platform/secret"
)

type seaweed struct {
	*exec.Cmd
	client   *minio.Client
	settings []string
}

// startSeaweed runs SeaweedFS on loopback, with one key and a bucket named mail.
func startSeaweed(t *testing.T, srv *apptest.Server) seaweed {
	dir, addr, key := t.TempDir(), apptest.FreeAddr(t), secret.Random()+"/+"
	identities := fmt.Sprintf(`{"identities": [{"name": "facteur", "actions": ["Admin"], "credentials": [{"accessKey": "facteur", "secretKey": %q}]}]}`, key)
	write(t, filepath.Join(dir, "s3.json"), identities)
	args := []string{
		"server", "-dir=.", "-ip=127.0.0.1", "-ip.bind=127.0.0.1", "-master.telemetry=false", "-master.volumeSizeLimitMB=100", "-volume.max=20",
		"-volume.minFreeSpace=0", "-filer.localSocket=filer.sock", "-s3", "-s3.config=s3.json", "-s3.localSocket=s3.sock",
		"-s3.port=" + portOf(addr), "-s3.port.iceberg=0",
	}
	for flag := range strings.FieldsSeq("master.port master.port.grpc volume.port volume.port.grpc filer.port filer.port.grpc s3.port.grpc") {
		args = append(args, "-"+flag+"="+portOf(apptest.FreeAddr(t)))
	}
	weed := in(dir, command(t, peer(t, "seaweedfs/bin/weed"), args...))
	weed.Env = []string{"HOME=" + dir, "TMPDIR=" + dir, "WEED_MASTER_VOLUME_GROWTH_COPY_1=1"}
	weed.Cancel = func() error { return weed.Process.Kill() } // it takes ten seconds to stop
	serve(t, weed, dir, addr)

	client, err := minio.New(addr, &minio.Options{Creds: credentials.NewStaticV4("facteur", key, "")})
	srv.Must(err)
	srv.Await("SeaweedFS to answer", func() bool { _, err := client.ListBuckets(t.Context()); return err == nil })
	srv.Must(client.MakeBucket(t.Context(), "mail", minio.MakeBucketOptions{}))
	for _, name := range []string{"first", "second"} { // a new server takes one object, then makes the next wait 15 seconds
		_, err = client.PutObject(t.Context(), "mail", name, strings.NewReader(name), int64(len(name)), minio.PutObjectOptions{})
		srv.Must(err)
	}
	return seaweed{weed, client, []string{"S3_URL=http://" + addr + "/mail/facteur", "S3_ACCESS_KEY=facteur", "S3_SECRET_KEY=" + key}}
}

func (s seaweed) objects(srv *apptest.Server) (count int) {
	for object := range s.client.ListObjects(srv.T.Context(), "mail", minio.ListObjectsOptions{Prefix: "facteur/", Recursive: true}) {
		srv.Must(object.Err)
		if !strings.HasSuffix(object.Key, "/mark") {
			count++
		}
	}
	return count
}

func TestMailLivesInSeaweedFSUntilItIsErased(t *testing.T) {
	t.Parallel()
	srv := apptest.Prepare(t)
	weed := startSeaweed(t, srv)
	srv.Start(append(weed.settings, "PACING=off")...)
	apptest.Contains(t, "a wrong secret", srv.RefusesToStart("S3_SECRET_KEY=wrong"), "the key is refused")
	apptest.Contains(t, "a wrong bucket", srv.RefusesToStart(strings.Replace(weed.settings[0], "/mail/", "/other/", 1)), "do not lead to it")

	ada, zoe := srv.Init("ada"), srv.Init("zoe")
	large := strings.Repeat("A line of a file of twenty megabytes, which SeaweedFS cuts into chunks.\r\n", 280_000)
	received := ada.ReceiveFile(strings.ReplaceAll(large, "\r", ""))
	sent := ada.Send(ada.HumanEmail, "attachment_ids", ada.Uploaded("ours")).Message
	hers := zoe.ReceiveFile("hers")
	srv.Move()
	apptest.Equal(t, "in the database, and in the bucket", []int{srv.Count("raw_messages"), weed.objects(srv)}, []int{0, 4})
	apptest.Equal(t, "the files are whole", []bool{ada.File(received) == large, ada.File(sent) == "ours"}, []bool{true, true})

	path, quiet := filepath.Join(t.TempDir(), "backup.zip"), slog.New(slog.DiscardHandler)
	_, err := app.Backup(t.Context(), srv.Settings(), quiet, path)
	srv.Must(err)
	srv.Must(srv.Operator().Close(t.Context(), ada.Space, time.Minute))
	srv.Advance(time.Minute)
	srv.Move()
	apptest.Equal(t, "objects after an erasure", weed.objects(srv), 1)

	target := "DATABASE_URL=" + pgtest.Database(t)
	_, err = app.Restore(t.Context(), srv.Settings(target), quiet, path)
	srv.Must(err)
	ada.Client = ada.On(srv.Node(target))
	apptest.Equal(t, "the restored file is whole", ada.File(received) == large, true)

	srv.ExpectFailures()
	srv.Must(weed.Process.Kill())
	zoe.Refused(tools.Unavailable, "get_attachment", Args{"attachment_id": hers.Attachments[0].ID})
	apptest.Equal(t, "mail that comes during an outage", zoe.File(zoe.ReceiveFile("later")), "later")
}
