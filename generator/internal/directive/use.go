package directive

import (
	"errors"
	"go/ast"
	"path"
	"slices"
	"strings"
)

var useSpec = kindSpec{
	kind: Use, subject: targetSubject, places: inUse, where: "in a comment block of its own, anywhere in a file", inherits: Tool, inheritsAll: true,
	meaning: "Makes tools of code that you do not edit. `TARGET` is `pkg.Func`, `pkg.Type.Method`, or `pkg.Type` for all its exported methods.",
	example: `//toolgen:use db.Queries include=Get*,List* readonly
//toolgen:param tenantID inject=Tenant`,
	notes: []string{
		"`pkg` is the name of an import, or a whole import path such as `k8s.io/client-go/kubernetes/typed/core/v1`. " +
			"Leave it out for your own package's code, such as a generated file. For a generic type, declare an alias of an instance and name the alias.",
		"The `param`, `result` and `example` lines of the block belong to it. Several blocks may name one function, each with its own `name=`.",
		"The description is the target's doc comment. A target with no comment is described by its names, as in \"List orders (db.Queries.ListOrders).\" " +
			"A hook is looked for among the functions of your package first, and then among the receiver's methods.",
		"For a whole type, a `param` line or an `omit` path applies to the methods that have such a parameter or field. It is an error if none has. " +
			"If the block injects `tenantID` and another method takes the same value as `arg.TenantID`, that method is an error until it has a line too.",
	},
	options: []optionSpec{
		{
			key: "include", value: globs, meaning: "Takes only the methods whose Go names match", initial: "all, promoted ones included", example: "Get*,List*",
			notes: []string{
				"A `*` stands for any text. A pattern that matches no method is an error.",
				"`Close`, `Shutdown`, `Stop` and `Disconnect` are left out if they take at most a context and return at most an error, " +
					"because one call would break the other tools. To have one, write its exact name, as in `include=*,Stop`, or give it a `use` of its own.",
			},
		},
		{key: "exclude", value: globs, meaning: "Leaves out the methods whose Go names match", example: "Delete*"},
		{key: "prefix", value: toolName, meaning: "Put before the names of the tools", example: "orders_"},
		{
			key: "func", value: function, initial: "the type's name and `Tools`", example: "QueueTools",
			meaning: "Name of the function that takes the receiver and returns its tools. You need it when two types share a name, as `s3.Client` and `sqs.Client` do",
		},
	},
}

var globs = valueType{syntax: "PATTERNS", check: func(value string) error {
	for pattern := range strings.SplitSeq(value, ",") {
		if _, err := path.Match(pattern, ""); err != nil || pattern == "" {
			return errors.New("want names of methods with commas between them, where * stands for any text")
		}
	}
	return nil
}}

// isUseBlock reports whether a comment has a use line, and stands where no declaration could claim its other lines.
func isUseBlock(group *ast.CommentGroup, at site) bool {
	return at.place&(adrift|onPackage|onImport|onValue) != 0 && slices.ContainsFunc(group.List, func(c *ast.Comment) bool {
		rest, ok := strings.CutPrefix(c.Text, Use.spelled())
		return ok && (&lexer{rest: rest}).atWordEnd()
	})
}

// uses reads a use block, and returns the directives of each target.
func (s *scanner) uses(group *ast.CommentGroup, pkg *declaration) []List {
	var block declaration
	for _, c := range group.List {
		s.collect(c, site{place: inUse}, &block, pkg)
	}
	var targets []List
	var others List
	for _, d := range s.check(&block) {
		switch i := slices.IndexFunc(targets, func(l List) bool { return l[0].Subject == d.Subject }); {
		case d.Kind != Use:
			others = append(others, d)
		case i < 0:
			targets = append(targets, List{d})
		default:
			targets[i] = append(targets[i], d)
		}
	}
	if len(targets) > 1 && len(others) > 0 {
		s.diags.Addf(others[0].Pos, "%s could belong to %s or to %s; put a blank line between their blocks",
			others[0].Kind.spelled(), targets[0][0].Subject, targets[1][0].Subject)
		return nil
	}
	if len(targets) == 1 {
		targets[0] = append(targets[0], others...)
	}
	return targets
}

// DescribesOneTool reports whether an option cannot hold for several tools, as a name cannot.
func DescribesOneTool(key string) bool {
	spec, _ := specOf(Tool)
	option, _ := spec.ownOption(key)
	return option.personal != ""
}
