package storage_test

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"math"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	sdk "github.com/aws/aws-sdk-go-v2/service/s3"

	"github.com/emberhouse/emberhouse/integration/outside"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/sql/vfs"
	"github.com/emberhouse/emberhouse/storage"
	"github.com/emberhouse/emberhouse/storage/checksum"
	"github.com/emberhouse/emberhouse/storage/s3"
	"github.com/emberhouse/emberhouse/storage/warehouse"
)

// stopS3 is set once a test has started the server that all share.
var stopS3 = func() {}

var startS3 = sync.OnceValues(func() (*outside.SeaweedFS, error) {
	folder, err := os.MkdirTemp("", "seaweedfs")
	if err != nil {
		return nil, err
	}
	server, err := outside.StartSeaweedFS(context.Background(), folder)
	stopS3 = func() {
		if err == nil {
			server.Stop()
		}
		_ = os.RemoveAll(folder)
	}
	return server, err
})

func needS3(t *testing.T) *outside.SeaweedFS {
	server, err := startS3()
	outside.Need(t, err)
	return server
}

// remoteFixture has its warehouse and its allowed path on S3. It never retries a request.
type remoteFixture struct {
	*fixture
	gateway *outside.Gateway
}

func newRemoteFixture(t *testing.T) remoteFixture {
	root, gateway := vfs.Join(vfs.S3+outside.S3Bucket, rand.Text()), needS3(t).NewGateway()
	f := &fixture{T: t, disk: newVolatile(t), files: root + "/files"}
	f.faults = vfs.NewFaulty(f.disk)
	store := s3.New(func() (aws.Config, error) {
		settings, err := gateway.Settings()
		settings.RetryMaxAttempts = 1
		return settings, err
	})
	f.options = storage.Options{Data: t.TempDir(), Warehouse: root + "/warehouse", AllowPaths: []string{f.files}, System: f.faults,
		Stores: map[string]vfs.Store{vfs.S3: store}}
	f.open()
	t.Cleanup(func() {
		f.must(f.Close(t.Context()))
		gateway.Close()
	})
	return remoteFixture{f, gateway}
}

// failRequests lets skip requests through and fails the count that follow. If replies are lost, the server does them all the same.
func (f remoteFixture) failRequests(skip, count int, losesReplies bool) (wasReached func() bool) {
	var seen atomic.Int64
	f.gateway.Intercept(func(response http.ResponseWriter, request *http.Request, server http.Handler) {
		if n := int(seen.Add(1)) - 1; n < skip || n >= skip+count {
			server.ServeHTTP(response, request)
			return
		}
		if losesReplies {
			server.ServeHTTP(httptest.NewRecorder(), request)
		}
		response.WriteHeader(http.StatusInternalServerError)
	})
	return func() bool { return int(seen.Load()) > skip }
}

func (f remoteFixture) restart() {
	f.stop()
	f.gateway.Intercept(nil)
	f.open()
}

// objects lists a folder at any depth, with a client that is none of ours.
func (f remoteFixture) objects(folder string) (urls []string) {
	bucket, prefix := vfs.Split(folder + "/")
	listed, err := needS3(f.T).Client().ListObjectsV2(f.Context(), &sdk.ListObjectsV2Input{Bucket: &bucket, Prefix: &prefix})
	f.must(err)
	for _, object := range listed.Contents {
		if !strings.HasSuffix(*object.Key, "/owner") {
			urls = append(urls, vfs.Join(vfs.S3+bucket, *object.Key))
		}
	}
	slices.Sort(urls)
	return urls
}

// expectObjects allows time, since on a busy machine deleting may go on behind a transaction's end.
func (f remoteFixture) expectObjects(want []string) {
	f.Helper()
	got := f.objects(vfs.Dir(f.files))
	for deadline := time.Now().Add(time.Minute); len(got) > len(want) && time.Now().Before(deadline); {
		got = f.objects(vfs.Dir(f.files))
	}
	f.expect(fmt.Sprint(got), fmt.Sprint(slices.Sorted(slices.Values(want))))
}

func (f remoteFixture) put(url, text string) {
	bucket, key := vfs.Split(url)
	_, err := needS3(f.T).Client().PutObject(f.Context(), &sdk.PutObjectInput{Bucket: &bucket, Key: &key, Body: strings.NewReader(text)})
	f.must(err)
}

func (f remoteFixture) putRowNine(url string) {
	local := writePath{source: loadPath}.prepare(f.T)
	data, err := os.ReadFile(loadPath(local))
	f.must(err)
	f.put(url, string(data))
}

// checkBucket requires the bucket to hold the tables' files, some others, and nothing else.
func (f remoteFixture) checkBucket(want ...string) {
	f.Helper()
	w := f.begin()
	defer w.Rollback()
	for _, entry := range w.Entries(func(e *warehouse.Entry) bool { return e.IsRelation() }) {
		rows, err := w.table(entry.Name)
		f.must(err)
		for _, partition := range rows.Layout(math.MaxInt) {
			for _, file := range partition.Listed {
				want = append(want, vfs.Join(f.Folder(entry.Object), partition.Path, file.Name))
			}
		}
	}
	f.expectObjects(want)
	if copies := f.gateway.TakeCounts()["COPY"]; copies > 0 {
		f.Errorf("%d objects were copied, as a rename would", copies)
	}
}

// TestRemoteFaults fails each request of each write path: alone and after it took effect, and with all that follow.
func TestRemoteFaults(t *testing.T) {
	for name, path := range writePaths {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			for request, reached := 0, true; reached && !t.Failed(); request++ {
				path.failRequest(t, request, 1)
				reached = path.failRequest(t, request, 1<<30)
			}
		})
	}
}

func (p writePath) failRequest(t *testing.T, request, failing int) (reached bool) {
	f := newRemoteFixture(t)
	if f.fill(); p.source != nil {
		f.putRowNine(p.source(f.fixture))
	}
	wasReached := f.failRequests(request, failing, failing == 1)
	err := f.try(p.change)
	reached = wasReached()
	want := p.outcome(f.fixture, err, sqlerr.IOError)
	f.gateway.Intercept(nil)
	f.expect(f.contents(), want)
	f.restart()
	f.expect(f.contents(), want)
	var kept []string
	if p.source != nil && err != nil {
		kept = append(kept, p.source(f.fixture))
	}
	if f.checkBucket(kept...); t.Failed() {
		t.Logf("%d requests failed from request %d, and the change gave %v", failing, request, err)
	}
	return reached
}

func TestRemoteCrashLeavesNothingAndTakesNothing(t *testing.T) {
	f := newRemoteFixture(t)
	f.fill()
	strangers := []string{f.files + "/k=a/_notes", f.Root() + "/t/k=a/part-aaaaaaaaaaaaaaaaaaaaaaaaaa.parquet"}
	for _, url := range strangers {
		f.put(url, "not ours")
	}
	before, w := f.objects(vfs.Dir(f.files)), f.begin()
	f.must(w.insert("t", 7, "a"), w.edit("t").Flush(t.Context()), w.insert("x", 8, "a"), w.edit("x").Flush(t.Context()))
	half, output, err := w.Stage(t.Context(), w.find("t"), "k=z", ".parquet", nil)
	f.must(err)
	_, err = output.Write(make([]byte, 8<<20))
	f.must(err)
	bucket, key := vfs.Split(half.Path())
	uploads := func() int {
		listed, err := needS3(t).Client().ListMultipartUploads(t.Context(), &sdk.ListMultipartUploadsInput{Bucket: &bucket, Prefix: &key})
		f.must(err)
		return len(listed.Uploads)
	}
	f.expect(fmt.Sprint(uploads(), len(f.objects(vfs.Dir(f.files)))), fmt.Sprint(1, len(before)+2))
	f.expect(f.contents(), beforeFault)

	f.stop()
	for request := 0; ; request++ { // Recovery may fail too.
		wasReached := f.failRequests(request, 1<<30, false)
		if store, err := storage.Open(t.Context(), f.options); err == nil {
			f.must(store.Close(t.Context()))
		}
		if !wasReached() {
			break
		}
	}
	f.gateway.Intercept(nil)
	f.open()
	f.expectObjects(before)
	for deadline := time.Now().Add(time.Minute); uploads() > 0; {
		if time.Now().After(deadline) {
			t.Fatal("the unfinished upload is still there")
		}
	}
	f.expect(f.contents(), beforeFault)
}

func TestRemoteReadersKeepReplacedFiles(t *testing.T) {
	f := newRemoteFixture(t)
	f.fill()
	old, reader := f.objects(vfs.Dir(f.files)), f.beginIn(warehouse.RepeatableRead)
	external, err := reader.table("x")
	f.do(func(w work) error { return errors.Join(w.overwrite("t", "", 7, "a"), w.overwrite("x", "", 8, "a")) })
	f.expect(f.contents(), "t: 7a; x: 8a")
	f.expect(f.show(reader.table("t"))+"; "+f.show(external, err), "1a 2a 3b 4a; 5a 6b")
	later := f.begin()
	if strays, err := later.Tables.Strays(t.Context(), later.find("t")); len(strays) > 0 || err != nil {
		t.Errorf("replaced files would be adopted: %v, %v", strays, err)
	}
	later.Rollback()

	retaken := old[0]
	f.put(retaken, "someone else's now")
	want := slices.DeleteFunc(f.objects(vfs.Dir(f.files)), func(url string) bool { return url != retaken && slices.Contains(old, url) })
	reader.Rollback()
	f.expectObjects(want)
}

func TestRemoteListingSeesAllOfACommitOrNone(t *testing.T) {
	f := newRemoteFixture(t)
	f.fill()
	var isFirst atomic.Bool
	f.gateway.Intercept(func(response http.ResponseWriter, request *http.Request, server http.Handler) {
		if strings.HasSuffix(request.URL.Query().Get("prefix"), "k=b/") && isFirst.CompareAndSwap(false, true) {
			if err := f.try(func(w work) error { return w.overwrite("x", "", 7, "a", 8, "b") }); err != nil {
				t.Error(err)
			}
		}
		server.ServeHTTP(response, request)
	})
	f.expect(f.contents(), beforeFault)
	f.expect(f.contents(), "t: 1a 2a 3b 4a; x: 7a 8b")
	f.checkBucket()
}

func TestRemoteTableKeepsItsFolder(t *testing.T) {
	f := newRemoteFixture(t)
	f.fill()
	before := f.objects(f.Root())
	f.do(func(w work) error { return errors.Join(w.rename("t", "u"), w.create("t", "")) })
	f.expect(fmt.Sprint(f.objects(f.Root())), fmt.Sprint(before))
	f.do(func(w work) error { return w.insert("t", 7, "a") })
	f.expect(fmt.Sprint(f.objects(f.Root()+"/t")), fmt.Sprint(before))
	f.expect(f.contents(), "u: 1a 2a 3b 4a; x: 5a 6b; t: 7a")
	f.checkBucket()
}

func TestRemoteWarehouseHasOneMetastore(t *testing.T) {
	f := newRemoteFixture(t)
	f.fill()
	other := f.options
	other.Data = t.TempDir()
	if _, err := storage.Open(t.Context(), other); !sqlerr.Is(err, sqlerr.ObjectInUse) {
		t.Errorf("opening another's warehouse gave %v", err)
	}
	f.checkBucket()
}

func TestBackupOfARemoteWarehouseDeletesNothingThere(t *testing.T) {
	f := newRemoteFixture(t)
	f.fill()
	w, copied := f.begin(), f.options
	f.must(w.insert("x", 7, "c"), w.edit("x").Flush(t.Context()))
	copied.Data, copied.Warehouse = t.TempDir(), ""
	f.must(storage.Backup(t.Context(), f.options, copied.Data), w.Commit(t.Context()))
	f.do(func(w work) error { return w.overwrite("t", "", 9, "a") })
	f.must(f.Close(t.Context()))
	f.options = copied
	f.open()
	f.expect(f.contents(), "t: 1a 2a 3b 4a; x: 5a 6b 7c")
}

func TestRemoteFileThatWasReplacedIsAnErrorUntilItIsAdopted(t *testing.T) {
	f := newRemoteFixture(t)
	f.fill()
	replaced := f.objects(f.Root() + "/t/k=b")[0]
	f.putRowNine(replaced)
	err := f.try(func(w work) error { return w.delete("t", 3) })
	if !errors.Is(err, checksum.ErrMismatch) || !strings.Contains(err.Error(), replaced) {
		t.Errorf("reading it gave %v", err)
	}
	f.do(work.adopt)
	f.expect(f.contents(), "t: 1a 2a 4a 9b; x: 5a 6b")
}
