package main

import (
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"strconv"
)

// Calculate works out arithmetic with + - * / and parentheses.
//
// :param expression: The sum, such as (2 + 3) * 4.5.
// :returns: Its value.
//
//toolgen:tool idempotent readOnly
//toolgen:param expression minLength=1 maxLength=500
func Calculate(expression string) (float64, error) {
	tree, err := parser.ParseExpr(expression)
	if err != nil {
		return 0, fmt.Errorf("cannot read the expression: %w", err)
	}
	return evaluate(tree)
}

func evaluate(expr ast.Expr) (float64, error) {
	switch expr := ast.Unparen(expr).(type) {
	case *ast.BasicLit:
		return strconv.ParseFloat(expr.Value, 64)
	case *ast.UnaryExpr:
		return evaluate(&ast.BinaryExpr{X: &ast.BasicLit{Value: "0"}, Op: expr.Op, Y: expr.X})
	case *ast.BinaryExpr:
		x, errX := evaluate(expr.X)
		y, errY := evaluate(expr.Y)
		err := errors.Join(errX, errY)
		switch {
		case err != nil:
			return 0, err
		case expr.Op == token.ADD:
			return x + y, nil
		case expr.Op == token.SUB:
			return x - y, nil
		case expr.Op == token.MUL:
			return x * y, nil
		case expr.Op == token.QUO && y == 0:
			return 0, errors.New("division by zero")
		case expr.Op == token.QUO:
			return x / y, nil
		}
	}
	return 0, errors.New("only numbers, + - * / and parentheses can be used")
}
