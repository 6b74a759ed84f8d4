package cluster

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/nats-io/nats-server/v2/server"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/gavel-judge/gavel/internal/text"
)

const (
	// maxSlots is the most jobs that all the workers of a run may have between them.
	maxSlots = 100_000
	// outcomesAtOnce is how many outcomes one request asks for. Even at the largest
	// size, that stays well under what a server buffers for a slow client.
	outcomesAtOnce = 128
	// Some accounts make each stream reserve its size. A run then asks for at most
	// streamBytes and storeBytes, and accepts as little as leastBytes.
	streamBytes = 256 << 20
	storeBytes  = 4 << 30
	leastBytes  = 1 << 20
)

// create makes the run's stream, object store and consumers, within whatever
// limits the server and the account have.
func (q *queue) create(ctx context.Context) error {
	account, err := q.js.AccountInfo(ctx)
	if err != nil {
		return err
	}
	config := jetstream.StreamConfig{
		Name: q.run, Description: "gavel: " + oneLine(q.announced.Title), Retention: jetstream.WorkQueuePolicy,
		Subjects: []string{q.jobs(q.run), q.outcomes(q.run)}, Discard: jetstream.DiscardNew, Replicas: 1,
	}
	if q.server != nil {
		config.Storage = jetstream.MemoryStorage
	}
	// On a cluster that can hold three copies, the run outlives any one server.
	if q.conn.ConnectedClusterName() != "" {
		config.Replicas = 3
	}
	createStream := func(size int64) (err error) {
		config.MaxBytes = size
		q.stream, err = q.js.CreateStream(ctx, config)
		return err
	}
	err = reserve(account, config.Replicas, streamBytes, 8, createStream)
	if refused := (*jetstream.APIError)(nil); errors.As(err, &refused) && config.Replicas > 1 {
		q.log.printf("the NATS cluster at %s cannot keep three copies of this run (%s), so losing one server may end it", q.hosts, refused.Description)
		config.Replicas = 1
		err = reserve(account, config.Replicas, streamBytes, 8, createStream)
	}
	if err != nil {
		return err
	}
	err = reserve(account, config.Replicas, storeBytes, 2, func(size int64) (err error) {
		q.store, err = q.js.CreateObjectStore(ctx, jetstream.ObjectStoreConfig{Bucket: q.run, Description: config.Description, Replicas: config.Replicas, MaxBytes: size})
		return err
	})
	if err != nil {
		return err
	}
	return q.createConsumers(ctx)
}

// reserve calls create with 0, for no limit, unless the account demands a size.
// Then the size is the free space divided by shares, up to most.
func reserve(account *jetstream.AccountInfo, replicas int, most, shares int64, create func(size int64) error) error {
	tier, tiered := account.Tiers[fmt.Sprint("R", replicas)]
	if !tiered {
		// Without tiers, every copy counts against the account.
		tier, shares = account.Tier, shares*int64(replicas)
	}
	if !tier.Limits.MaxBytesRequired {
		return create(0)
	}
	if tier.Limits.MaxStore > 0 {
		most = min(most, (tier.Limits.MaxStore-int64(tier.ReservedStore))/shares)
	}
	if tier.Limits.StoreMaxStreamBytes > 0 {
		most = min(most, tier.Limits.StoreMaxStreamBytes)
	}
	// The server does not tell clients its own limit, so halve the size until it fits.
	for size := max(most, 1); ; size /= 2 {
		if err := create(size); codeOf(err) != server.JSStorageResourcesExceededErr || size <= leastBytes {
			return err
		}
	}
}

func (q *queue) createConsumers(ctx context.Context) (err error) {
	config := jetstream.ConsumerConfig{Durable: jobsConsumer, FilterSubject: q.jobs(q.run), AckWait: q.ackWait, MaxWaiting: maxSlots, MaxAckPending: maxSlots}
	q.consumer, err = q.stream.CreateConsumer(ctx, config)
	// The server gives its limit only in the error's text, so halve the number until it
	// fits. For 0, the server uses its limit or its default.
	for codeOf(err) == server.JSConsumerMaxPendingAckExcessErrF && config.MaxAckPending > 0 {
		if config.MaxAckPending /= 2; config.MaxAckPending < server.JsDefaultMaxAckPending {
			config.MaxAckPending = 0
		}
		q.consumer, err = q.stream.CreateConsumer(ctx, config)
	}
	if err != nil {
		return err
	}
	granted := q.consumer.CachedInfo().Config
	if granted.MaxAckPending < maxSlots {
		q.log.printf("the NATS server at %s has a max_ack_pending, so the workers play at most %s at once", q.hosts, text.Count(granted.MaxAckPending, "game"))
	}
	// A request for more than this would hang, with neither a message nor an error.
	q.largestBatch = cmp.Or(granted.MaxRequestBatch, maxSlots)
	outcomes, err := q.stream.CreateConsumer(ctx, jetstream.ConsumerConfig{Durable: outcomesConsumer, FilterSubject: q.outcomes(q.run), AckWait: q.ackWait})
	if err != nil {
		return err
	}
	q.receiving, err = outcomes.Consume(q.receive, jetstream.PullMaxMessages(min(outcomesAtOnce, q.largestBatch)), jetstream.PullExpiry(5*time.Second))
	return err
}

// codeOf returns JetStream's code for a refusal, or 0 for any other outcome.
func codeOf(err error) server.ErrorIdentifier {
	if refused := (*jetstream.APIError)(nil); errors.As(err, &refused) {
		return server.ErrorIdentifier(refused.ErrorCode)
	}
	return 0
}

// explainLimit adds the cure to a refusal that one of the server's limits causes.
func explainLimit(err error) error {
	switch codeOf(err) {
	case server.JSMaximumStreamsLimitErr:
		return fmt.Errorf("%w; a run needs two streams: raise the account's max_streams, or delete some", err)
	case server.JSMaximumConsumersLimitErr:
		return fmt.Errorf("%w; a run needs two consumers, and one for each download: raise the account's max_consumers", err)
	case server.JSStorageResourcesExceededErr, server.JSAccountResourcesExceededErr, server.JSInsufficientResourcesErr, server.JSStreamStoreFailedF:
		return fmt.Errorf("%w; JetStream is out of space: raise the server's or the account's max_file, or delete some streams", err)
	}
	return err
}
