package main

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/emberhouse/emberhouse/integration/outside"
)

// A doorway is an interface to Emberhouse, and then the same or the nearest to its peer.
type doorway struct {
	stores  [2]*store
	clients [2]client
}

// doorways opens each when it is first asked for.
type doorways struct {
	open    map[string]func() (*doorway, error)
	scratch string
	closers []func()
}

func newDoorways(ctx context.Context, opts options, scratch string) (*doorways, error) {
	if opts.url != "" {
		return nil, errors.New("the interfaces suite starts its own server, so it cannot go with --url")
	}
	ours, err := newServer(ctx, opts, dataSet{folder: scratch}, scratch)
	if err != nil {
		return nil, err
	}
	d := &doorways{scratch: scratch}
	simple := sync.OnceValues(func() (*doorway, error) { return d.openServers(ctx, ours, opts.postgresURL) })
	// onServers makes a doorway to the tables that the simple protocol has.
	onServers := func(open func(side int, plain *wireClient) (client, error)) func() (*doorway, error) {
		return sync.OnceValues(func() (*doorway, error) {
			servers, err := simple()
			if err != nil {
				return nil, err
			}
			door := &doorway{stores: servers.stores}
			for side := 0; side < len(door.clients) && err == nil; side++ {
				door.clients[side], err = open(side, servers.clients[side].(*wireClient))
			}
			return door, err
		})
	}
	d.open = map[string]func() (*doorway, error){
		"simple":   simple,
		"copy":     simple,
		"extended": onServers(func(_ int, plain *wireClient) (client, error) { return &wireClient{plain.peer, true}, nil }),
		"jdbc":     onServers(func(_ int, plain *wireClient) (client, error) { return d.startDriver(ctx, jdbcProgram, plain.config) }),
		"odbc":     onServers(func(_ int, plain *wireClient) (client, error) { return d.startDriver(ctx, odbcProgram, plain.config) }),
		"console": onServers(func(side int, plain *wireClient) (client, error) {
			if side == 0 {
				return openConsole(ctx, ours)
			}
			return plain, nil
		}),
		"dataframe": sync.OnceValues(func() (*doorway, error) { return d.openEmbedded(ctx) }),
		"command":   sync.OnceValues(func() (*doorway, error) { return d.openCommands(ours.binary) }),
	}
	return d, nil
}

func (d *doorways) close() {
	for _, closer := range slices.Backward(d.closers) {
		closer()
	}
}

// between makes a doorway of two clients that have tables of their own.
func (d *doorways) between(ours client, peerName string, theirs client) (*doorway, error) {
	door := &doorway{clients: [2]client{ours, theirs}}
	for side, name := range []string{"Emberhouse", peerName} {
		folder, err := os.MkdirTemp(d.scratch, name)
		if err != nil {
			return nil, err
		}
		door.stores[side] = &store{name: name, client: door.clients[side], folder: folder, made: map[string]bool{}}
	}
	return door, nil
}

func (d *doorways) path(name string) string { return filepath.Join(d.scratch, name) }

func (d *doorways) openServers(ctx context.Context, ours *server, postgresURL string) (*doorway, error) {
	d.closers = append(d.closers, ours.kill)
	if err := ours.start(ctx); err != nil {
		return nil, err
	}
	if postgresURL == "" {
		postgres, err := outside.StartPostgres(ctx, "fsync=on", "shared_buffers=1GB", "max_wal_size=8GB")
		if err != nil {
			return nil, err
		}
		d.closers, postgresURL = append(d.closers, postgres.Stop), postgres.URL()
	}
	var clients []client
	for _, url := range []string{ours.url(), postgresURL} {
		p, err := connectPeer(ctx, url)
		if err != nil {
			return nil, err
		}
		d.closers, clients = append(d.closers, func() { p.close(context.WithoutCancel(ctx)) }), append(clients, &wireClient{peer: p})
	}
	return d.between(clients[0], "PostgreSQL", clients[1])
}
