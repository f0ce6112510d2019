package s3_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/aws/retry"

	"github.com/emberhouse/emberhouse/integration/outside"
	"github.com/emberhouse/emberhouse/sql/memory"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/sql/vfs"
	"github.com/emberhouse/emberhouse/storage/s3"
)

// These tests give the replies that S3's reference allows, and that SeaweedFS does not.

func mount(t *testing.T, handler http.HandlerFunc, changes ...func(*aws.Config)) *vfs.Mounts {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	store := s3.New(func() (aws.Config, error) {
		settings, err := outside.S3Endpoint(server.URL).Settings()
		settings.Retryer = func() aws.Retryer { return retry.AddWithMaxBackoffDelay(retry.NewStandard(), 1) }
		for _, change := range changes {
			change(&settings)
		}
		return settings, err
	})
	return vfs.NewMounts(vfs.Local{}, map[string]vfs.Store{vfs.S3: store}, "s3://b/t")
}

func page(isTruncated bool, token, keys string) string {
	text := fmt.Sprintf("<ListBucketResult><IsTruncated>%v</IsTruncated><NextContinuationToken>%s</NextContinuationToken>", isTruncated, token)
	for _, key := range strings.Fields(keys) {
		text += "<Contents><Key>" + key + "</Key><Size>1</Size></Contents>"
	}
	return text + "</ListBucketResult>"
}

func TestListings(t *testing.T) {
	for name, c := range map[string]struct {
		pages map[string]string
		want  string
	}{
		"an empty page is not the end":   {map[string]string{"": page(true, "1", "t/ t/a"), "1": page(true, "2", ""), "2": page(false, "", "t/b")}, "a b"},
		"keys are encoded if it says so": {map[string]string{"": strings.Replace(page(false, "", "t/a+b%2B"), "<Is", "<EncodingType>url</EncodingType><Is", 1)}, "a b+"},
		"and otherwise are not":          {map[string]string{"": page(false, "", "t/a+b%2B")}, "a+b%2B"},
		"an empty reply":                 {map[string]string{}, "incomplete listing"},
		"more without a token":           {map[string]string{"": page(true, "", "t/a")}, "incomplete listing"},
		"a token that leads to itself":   {map[string]string{"": page(true, "1", "t/a"), "1": page(true, "1", "t/b")}, "incomplete listing"},
		"a reply that is cut short":      {map[string]string{"": page(false, "", "t/a t/b")[:150]}, "list s3://b/t"},
	} {
		infos, err := mount(t, func(w http.ResponseWriter, r *http.Request) {
			fmt.Fprint(w, c.pages[r.URL.Query().Get("continuation-token")])
		}).For(t.Context()).List("s3://b/t")
		var names []string
		for _, info := range infos {
			names = append(names, info.Name)
		}
		if got := strings.Join(names, " "); got != c.want && (err == nil || !strings.Contains(err.Error(), c.want)) {
			t.Errorf("%s: got %q, %v", name, got, err)
		}
	}
}

func refuse(w http.ResponseWriter, status int, code string) {
	w.WriteHeader(status)
	fmt.Fprintf(w, "<Error><Code>%s</Code><Message>No.</Message><AWSAccessKeyId>%s</AWSAccessKeyId></Error>", code, outside.S3KeyID)
}

func TestOnlyAMissingKeyIsMissing(t *testing.T) {
	for code, c := range map[string]struct {
		status int
		want   sqlerr.State
	}{"NoSuchBucket": {404, sqlerr.IOError}, "InvalidAccessKeyId": {403, sqlerr.InsufficientPrivilege}, "SlowDown": {503, sqlerr.IOError}} {
		_, err := mount(t, func(w http.ResponseWriter, _ *http.Request) { refuse(w, c.status, code) }).For(t.Context()).Stat("s3://b/t")
		if errors.Is(err, fs.ErrNotExist) || !sqlerr.Is(vfs.Explain(err), c.want) || !strings.Contains(err.Error(), "s3://b/t") || strings.Contains(err.Error(), outside.S3KeyID) {
			t.Errorf("%s gave %v", code, err)
		}
	}
}

func TestBusyServerAndOtherRegion(t *testing.T) {
	var replies []int
	system := mount(t, func(w http.ResponseWriter, r *http.Request) {
		status := http.StatusOK
		if !strings.Contains(r.Header.Get("Authorization"), "/eu-north-1/") {
			w.Header().Set("x-amz-bucket-region", "eu-north-1")
			status = http.StatusMovedPermanently
		} else if len(replies) == 1 {
			status = http.StatusServiceUnavailable
		}
		replies = append(replies, status)
		w.WriteHeader(status)
	}).For(t.Context())
	_, first := system.Stat("s3://b/t/file")
	_, second := system.Stat("s3://b/t/file")
	if got := fmt.Sprint(first, second, replies); got != "<nil> <nil> [301 503 200 200]" {
		t.Error(got)
	}
}

func TestDownloads(t *testing.T) {
	const text = "0123456789"
	send := func(most int, etag string) http.HandlerFunc {
		return func(w http.ResponseWriter, r *http.Request) {
			var first, last int
			_, _ = fmt.Sscanf(r.Header.Get("Range"), "bytes=%d-%d", &first, &last)
			w.Header().Set("ETag", etag)
			w.Header().Set("Content-Range", fmt.Sprintf("bytes %d-%d/%d", first, last, len(text)))
			w.Header().Set("Content-Length", fmt.Sprint(last+1-first))
			w.WriteHeader(http.StatusPartialContent)
			fmt.Fprint(w, text[first:min(last+1, first+most)])
		}
	}
	for want, handler := range map[string]http.HandlerFunc{
		"2345678":                send(3, `"v"`),
		"was cut off":            send(2, `"v"`),
		"changed":                send(9, `"w"`),
		"did not send the range": func(w http.ResponseWriter, _ *http.Request) { w.Header().Set("ETag", `"v"`); fmt.Fprint(w, text) },
	} {
		out := make([]byte, 7)
		_, err := mount(t, handler).OpenKnown(t.Context(), "s3://b/t/file", vfs.Identity{Size: 10, Version: "v"}).ReadAt(out, 2)
		if err == nil && string(out) != want || err != nil && !strings.Contains(err.Error(), want) || errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, io.EOF) {
			t.Errorf("got %q, %v, want %q", out, err, want)
		}
	}
}

func TestUploadThatFailsAfterItsStatus(t *testing.T) {
	var mutex sync.Mutex
	sizes, aborts := map[string]int64{}, 0
	account := memory.NewBudget(1 << 30).Open()
	file, _ := mount(t, func(w http.ResponseWriter, r *http.Request) {
		size, _ := io.Copy(io.Discard, r.Body)
		mutex.Lock()
		defer mutex.Unlock()
		switch query := r.URL.Query(); {
		case query.Has("uploads"):
			fmt.Fprint(w, "<InitiateMultipartUploadResult><UploadId>1</UploadId></InitiateMultipartUploadResult>")
		case query.Has("partNumber") && r.Header.Get("Content-MD5") != "":
			sizes[query.Get("partNumber")] = size
		case r.Method == http.MethodDelete:
			aborts++
		default:
			refuse(w, http.StatusOK, "InternalError")
		}
	}).Charging(t.Context(), account).Create("s3://b/t/file")
	_, writeErr := file.Write(make([]byte, 16<<20+5))
	syncErr, closeErr := file.Sync(), file.Close()
	if got := fmt.Sprint(writeErr, syncErr != nil, closeErr, sizes, aborts, account.Peak() >= 8<<20); got != "<nil> true <nil> map[1:8388608 2:8388608 3:5] 1 true" {
		t.Error(got)
	}
}

func TestNoCredentials(t *testing.T) {
	_, err := mount(t, func(http.ResponseWriter, *http.Request) { t.Error("a request was sent") }, func(settings *aws.Config) {
		settings.Credentials = aws.CredentialsProviderFunc(func(context.Context) (aws.Credentials, error) {
			return aws.Credentials{}, errors.New("cannot parse " + outside.S3Secret)
		})
	}).For(t.Context()).Stat("s3://b/t")
	if !sqlerr.Is(err, sqlerr.InvalidAuthorization) || strings.Contains(err.Error(), outside.S3Secret) || !strings.Contains(sqlerr.From(err).Hint, "AWS_ACCESS_KEY_ID") {
		t.Errorf("got %v", err)
	}
}
