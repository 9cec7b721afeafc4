module github.com/toolgen/toolgen/e2e/tokens

go 1.26.0

require (
	github.com/toolgen/toolgen v0.0.0
	github.com/tiktoken-go/tokenizer v0.10.0
	golang.org/x/tools v0.50.0
)

require github.com/dlclark/regexp2/v2 v2.5.1 // indirect

replace github.com/toolgen/toolgen => ../../
