// Sqlc turns sqlc's queries into tools, and calls them on a SQLite database in memory.
package main

import (
	"context"
	"database/sql"
	_ "embed"
	"errors"
	"log"

	_ "modernc.org/sqlite"

	"github.com/toolgen/toolgen/examples/existing/internal/demo"
	"github.com/toolgen/toolgen/examples/existing/sqlc/db"
	"github.com/toolgen/toolgen/runtime"
)

//go:embed schema.sql
var schema string

func main() {
	if err := run(context.Background()); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context) error {
	database, err := openDatabase(ctx)
	if err != nil {
		return err
	}
	defer database.Close()

	reg := runtime.NewRegistry()
	if err := reg.Register(Board{Queries: db.New(database)}.Tools()...); err != nil {
		return err
	}
	demo.Show(reg, "create_task", `{"title":"Paint the fence","assignee":"ada","due":"2030-05-06T09:00:00Z"}`)
	demo.Show(reg, "assign_task", `{"id":1,"assignee":null}`)
	demo.Show(reg, "list_tasks", `{}`)
	demo.Show(reg, "create_task", `{"title":"","hours":1.5,"asignee":"ada"}`)
	demo.Show(reg, "delete_task", `{"id":1}`) // denied, since this registry has no approver
	return nil
}

func openDatabase(ctx context.Context) (*sql.DB, error) {
	// In its default format the driver cannot read back a time with an offset, such as +02:00.
	database, err := sql.Open("sqlite", ":memory:?_time_format=sqlite")
	if err != nil {
		return nil, err
	}
	// Each connection to :memory: would have a database of its own.
	database.SetMaxOpenConns(1)
	if _, err := database.ExecContext(ctx, schema); err != nil {
		return nil, errors.Join(err, database.Close())
	}
	return database, nil
}
