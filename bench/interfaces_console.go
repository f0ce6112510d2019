package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"strings"
	"time"
)

// consoleClient sends what the console's page does.
type consoleClient struct {
	http.Client
	key string
	// root is the URL of the console, and tab that of the session.
	root, tab string
}

func openConsole(ctx context.Context, ours *server) (client, error) {
	c := &consoleClient{root: fmt.Sprintf("http://127.0.0.1:%d/", ours.port+1)}
	c.Jar, _ = cookiejar.New(nil) // It has no way to fail.
	login, err := c.PostForm(c.root, url.Values{"user": {"postgres"}, "password": {ours.password}})
	if err != nil {
		return nil, err
	}
	defer login.Body.Close()
	c.key = strings.TrimPrefix(login.Request.URL.Fragment, "key=")
	var tab struct{ ID int }
	if _, err := c.post(ctx, c.root+"api/sessions", nil, &tab); err != nil {
		return nil, err
	}
	c.tab = fmt.Sprint(c.root, "api/sessions/", tab.ID)
	_, err = c.do(ctx, job{text: "SET search_path = " + peerSchema})
	return c, err
}

func (c *consoleClient) do(ctx context.Context, j job) (time.Duration, error) {
	address, body := c.tab+"/run", []byte(j.text)
	if j.action == load {
		address, body = c.tab+"/upload?table=loaded&file=loaded.csv&schema="+peerSchema, j.data
	}
	var reply struct {
		Results []struct{ Rows [][]string }
		Error   *struct{ Message string }
	}
	elapsed, err := c.post(ctx, address, body, &reply)
	if reply.Error != nil {
		return 0, errors.New(reply.Error.Message)
	}
	for _, result := range reply.Results {
		for _, row := range result.Rows {
			j.answer.add(row...)
		}
	}
	return elapsed, err
}

// post times a request until its reply has arrived, and leaves out the decoding.
func (c *consoleClient) post(ctx context.Context, address string, body []byte, reply any) (time.Duration, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, address, bytes.NewReader(body))
	if err != nil {
		return 0, err
	}
	request.Header.Set("Emberhouse-Key", c.key)
	start := time.Now()
	response, err := c.Do(request)
	if err != nil {
		return 0, err
	}
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	elapsed := time.Since(start)
	if err != nil || response.StatusCode != http.StatusOK {
		return 0, errors.Join(err, fmt.Errorf("%s: %s", response.Status, text))
	}
	return elapsed, json.Unmarshal(text, reply)
}
