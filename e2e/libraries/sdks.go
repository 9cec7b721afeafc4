package libraries

import (
	"github.com/google/go-github/v93/github"
	corev1 "k8s.io/api/core/v1"
)

// Tracker exposes a real SDK.
type Tracker struct {
	//toolgen:expose ListByRepo,DeleteLabel
	//toolgen:param opts only=state,ListOptions.Page
	//toolgen:param opts.ListOptions.Page name=page
	//toolgen:result only=number,user.login
	Issues *github.IssuesService
}

// TakePod does nothing, so that a benchmark times the reading.
//
//toolgen:tool
//toolgen:param pod only=metadata,spec.containers,spec.restartPolicy
func TakePod(pod *corev1.Pod) {}

// TakeComment does nothing, so that a benchmark times the reading.
//
//toolgen:tool
func TakeComment(comment *github.IssueComment) {}
