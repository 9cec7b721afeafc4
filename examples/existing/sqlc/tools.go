package main

import "github.com/toolgen/toolgen/examples/existing/sqlc/db"

//go:generate go tool toolgen

// Board offers sqlc's queries as tools. A nullable column that is left out is NULL, so AssignTask requires its
// assignee: a call that forgot it would take the task away from its owner.
type Board struct {
	//toolgen:expose CreateTask
	//toolgen:param title minLength=1
	//toolgen:param hours minimum=1 description="An estimate of the work."
	//toolgen:expose AssignTask
	//toolgen:param assignee required
	//toolgen:expose GetTask,ListTasks readOnly
	//toolgen:param limit default=20 minimum=1 maximum=100
	//toolgen:expose DeleteTask confirm
	Queries *db.Queries
}
