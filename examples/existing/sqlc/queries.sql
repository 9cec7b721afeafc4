-- name: CreateTask :one
-- CreateTask adds a task.
INSERT INTO tasks (title, assignee, hours, due) VALUES (?, ?, ?, ?) RETURNING *;

-- name: AssignTask :one
-- AssignTask gives a task to someone, or to nobody if the assignee is null.
UPDATE tasks SET assignee = ? WHERE id = ? RETURNING *;

-- name: GetTask :one
-- GetTask finds a task by its ID.
SELECT * FROM tasks WHERE id = ?;

-- name: ListTasks :many
-- ListTasks lists tasks, the oldest first.
SELECT * FROM tasks ORDER BY id LIMIT ?;

-- name: DeleteTask :execrows
-- DeleteTask deletes a task, and returns how many rows went.
DELETE FROM tasks WHERE id = ?;
