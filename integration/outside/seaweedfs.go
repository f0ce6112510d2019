package outside

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/credentials"
	"github.com/aws/aws-sdk-go-v2/service/s3"
)

// The only bucket, and the only keys, of the S3 server.
const (
	S3Bucket = "lake"
	S3KeyID  = "emberhouse-test-key"
	S3Secret = "emberhouse-test-secret"
)

// S3Endpoint is the URL of an S3 server on loopback.
type S3Endpoint string

// Settings give a client fixed keys, and so take nothing from the machine.
func (e S3Endpoint) Settings() (aws.Config, error) {
	return aws.Config{Region: "us-east-1", BaseEndpoint: aws.String(string(e)),
		Credentials: credentials.NewStaticCredentialsProvider(S3KeyID, S3Secret, "")}, nil
}

// Variables are [S3Endpoint.Settings] for a process. They switch off the shared files and the instance metadata service.
func (e S3Endpoint) Variables() []string {
	return []string{"AWS_ENDPOINT_URL=" + string(e), "AWS_ENDPOINT_URL_S3=" + string(e), "AWS_REGION=us-east-1",
		"AWS_ACCESS_KEY_ID=" + S3KeyID, "AWS_SECRET_ACCESS_KEY=" + S3Secret,
		"AWS_CONFIG_FILE=" + os.DevNull, "AWS_SHARED_CREDENTIALS_FILE=" + os.DevNull, "AWS_EC2_METADATA_DISABLED=true"}
}

// Client returns a client that is none of ours, to prepare and check what the server holds.
func (e S3Endpoint) Client() *s3.Client {
	settings, _ := e.Settings() // It cannot fail.
	return s3.NewFromConfig(settings, func(options *s3.Options) { options.UsePathStyle = true })
}

// SeaweedFS is an S3 server.
type SeaweedFS struct {
	*Daemon
	S3Endpoint
}

// StartSeaweedFS starts a server that has an empty [S3Bucket].
func StartSeaweedFS(ctx context.Context, folder string) (*SeaweedFS, error) {
	environment, err := Environment("seaweedfs")
	if err != nil {
		return nil, err
	}
	identities := fmt.Sprintf(`{"identities": [{"name": "test", "actions": ["Admin"], "credentials": [{"accessKey": %q, "secretKey": %q}]}]}`, S3KeyID, S3Secret)
	if err := os.WriteFile(filepath.Join(folder, "identities.json"), []byte(identities), 0o600); err != nil {
		return nil, err
	}
	arguments := strings.Fields(`-logtostderr server -dir=. -ip=127.0.0.1 -ip.bind=127.0.0.1 -master.telemetry=false -master.peers=none
		-master.volumeSizeLimitMB=1024 -volume.max=100 -volume.minFreeSpace=1MiB -filer.localSocket=filer.sock
		-s3 -s3.config=identities.json -s3.localSocket=s3.sock -s3.port.iceberg=0`)
	services := []string{"s3", "master", "volume", "filer"}
	ports, err := freePorts(2 * len(services))
	if err != nil {
		return nil, err
	}
	for i, service := range services {
		arguments = append(arguments, "-"+service+".port="+ports[2*i], "-"+service+".port.grpc="+ports[2*i+1])
	}
	command := exec.Command(filepath.Join(environment, "bin", "weed"), arguments...)
	command.Dir, command.Env = folder, []string{"HOME=" + folder}
	server := &SeaweedFS{S3Endpoint: S3Endpoint("http://127.0.0.1:" + ports[0])}
	server.Daemon, err = startDaemon(ctx, command, func() error {
		if err := accepts("127.0.0.1:" + ports[0])(); err != nil {
			return err
		}
		return server.prepareBucket(ctx)
	})
	return server, err
}

// prepareBucket fails until the server can store an object.
func (s *SeaweedFS) prepareBucket(ctx context.Context) error {
	client, bucket, key := s.Client(), aws.String(S3Bucket), aws.String("trial")
	_, _ = client.CreateBucket(ctx, &s3.CreateBucketInput{Bucket: bucket}) // An earlier try may have made it.
	if _, err := client.PutObject(ctx, &s3.PutObjectInput{Bucket: bucket, Key: key, Body: strings.NewReader(strings.Repeat("x", 1<<16))}); err != nil {
		return err
	}
	_, err := client.DeleteObject(ctx, &s3.DeleteObjectInput{Bucket: bucket, Key: key})
	return err
}
