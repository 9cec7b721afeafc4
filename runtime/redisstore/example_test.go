package redisstore_test

import (
	"log"

	"github.com/redis/go-redis/v9"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/redisstore"
)

func ExampleNew() {
	client := redis.NewClient(&redis.Options{Addr: "localhost:6379"})
	defer client.Close()
	store, err := redisstore.New(client, "support-bot", redisstore.WithVersion("v1.4.0"))
	if err != nil {
		log.Print(err)
		return
	}
	defer store.Close()

	reg := runtime.NewRegistry(runtime.WithStore(store))
	defer reg.Close()
}
