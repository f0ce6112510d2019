// Package s3 is a [vfs.Store] on Amazon S3, or on any server that speaks its protocol.
//
// Credentials, the region and the endpoint are the server's own, found as the AWS tools find them. They
// are loaded on first use. The SDK retries a request that fails; a download that is cut off is resumed here.
//
// Start reading at [Store.Read].
package s3

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"net/http"
	"sync"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	awshttp "github.com/aws/aws-sdk-go-v2/aws/transport/http"
	"github.com/aws/aws-sdk-go-v2/config"
	sdk "github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/aws/smithy-go"
	"github.com/aws/smithy-go/logging"
	smithyhttp "github.com/aws/smithy-go/transport/http"

	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/storage/dial"
)

const (
	// silenceLimit is how long a server may send nothing before the request is given up, or tried again.
	silenceLimit = 20 * time.Second
	// keptConnections is about how many requests a few cold scans have under way.
	keptConnections = 128
	// defaultRegion is the one that other servers than Amazon's expect.
	defaultRegion = "us-east-1"
)

// Store implements [vfs.Store].
type Store struct {
	client func() (*sdk.Client, error)
	// regions has the region of each bucket that is not in the configured one.
	regions sync.Map
}

// New returns a store that takes its settings from a function, such as [StandardSettings], when it is first used.
func New(settings func() (aws.Config, error)) *Store {
	return &Store{client: sync.OnceValues(func() (*sdk.Client, error) {
		loaded, err := settings()
		if err != nil {
			return nil, fmt.Errorf("the AWS settings cannot be read: %w", err)
		}
		return sdk.NewFromConfig(loaded, adjust), nil
	})}
}

// StandardSettings reads the AWS_* variables and the shared files. It makes no request.
func StandardSettings() (aws.Config, error) {
	// The SDK's own limit on silence would also end an upload that is slow but moving.
	client := awshttp.NewBuildableClient().WithReadTimeout(0).WithTransportOptions(func(t *http.Transport) {
		t.DialContext = func(ctx context.Context, _, address string) (net.Conn, error) {
			return dial.Impatiently(ctx, address, silenceLimit)
		}
		t.MaxIdleConns, t.MaxIdleConnsPerHost = keptConnections, keptConnections
	})
	return config.LoadDefaultConfig(context.Background(), config.WithHTTPClient(client), config.WithDefaultRegion(defaultRegion))
}

func adjust(options *sdk.Options) {
	options.UsePathStyle = options.BaseEndpoint != nil // Few other servers have a host name for each bucket.
	// Not every server takes the SDK's trailing checksums. Uploads carry Content-MD5 instead.
	options.RequestChecksumCalculation = aws.RequestChecksumCalculationWhenRequired
	options.ResponseChecksumValidation = aws.ResponseChecksumValidationWhenRequired
	options.Logger = logging.Nop{}
	if options.Credentials != nil {
		options.Credentials = discreetCredentials{options.Credentials}
	}
}

// discreetCredentials drops the cause of a failure, which can quote what a credential process printed.
type discreetCredentials struct{ aws.CredentialsProvider }

func (d discreetCredentials) Retrieve(ctx context.Context) (aws.Credentials, error) {
	credentials, err := d.CredentialsProvider.Retrieve(ctx)
	if err != nil {
		return credentials, sqlerr.New(sqlerr.InvalidAuthorization, "the server has no credentials for S3").
			WithHint("Start it with AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, a profile or a role. \"aws sts get-caller-identity\" shows why those fail.")
	}
	return credentials, nil
}

// operation is a method of the SDK's client.
type operation[In, Out any] func(*sdk.Client, context.Context, *In, ...func(*sdk.Options)) (*Out, error)

// call makes a request in the bucket's region, which S3 names when it is asked in another.
// It asks for the input anew each time, since sending one uses up its body.
func call[In, Out any](ctx context.Context, s *Store, bucket string, send operation[In, Out], input func() *In) (*Out, error) {
	client, err := s.client()
	if err != nil {
		return nil, err
	}
	region := client.Options().Region
	if known, ok := s.regions.Load(bucket); ok {
		region = known.(string)
	}
	inRegion := func(options *sdk.Options) { options.Region = region }
	output, err := send(client, ctx, input(), inRegion)
	if named := regionNamedBy(err); named != "" && named != region {
		region = named
		s.regions.Store(bucket, region)
		output, err = send(client, ctx, input(), inRegion)
	}
	return output, explain(err)
}

func regionNamedBy(err error) string {
	if response := responseIn(err); response != nil {
		return response.Header.Get("X-Amz-Bucket-Region")
	}
	return ""
}

func responseIn(err error) *http.Response {
	if failure, ok := errors.AsType[*smithyhttp.ResponseError](err); ok && failure.Response != nil {
		return failure.Response.Response
	}
	return nil
}

// refusal is an error that the server sent. A reply to HEAD has no body, and so only the code that goes with its status.
type refusal struct {
	status        int
	code, message string
}

func (r refusal) Error() string {
	return fmt.Sprintf("S3 answered %d %s: %s", r.status, r.code, r.message)
}

func (r refusal) Is(target error) bool {
	return target == fs.ErrNotExist && (r.code == "NoSuchKey" || r.code == "NotFound") ||
		target == fs.ErrPermission && r.status == http.StatusForbidden
}

// explain keeps what a user can act on of the SDK's error.
func explain(err error) error {
	if known, ok := errors.AsType[*sqlerr.Error](err); ok {
		return known
	}
	if answer, ok := errors.AsType[smithy.APIError](err); ok && responseIn(err) != nil {
		status := responseIn(err).StatusCode
		return refusal{status, answer.ErrorCode(), cmp.Or(answer.ErrorMessage(), http.StatusText(status))}
	}
	if unsent, ok := errors.AsType[*smithyhttp.RequestSendError](err); ok {
		return fmt.Errorf("S3 does not answer: %s", unsent.Err.Error())
	}
	return err
}
