package load

import "go/ast"

// baseName returns the name of the type in a receiver or an embedded field: the
// T of *pkg.T[int]. It returns nil for other expressions.
func baseName(expr ast.Expr) *ast.Ident {
	switch e := baseType(expr).(type) {
	case *ast.Ident:
		return e
	case *ast.SelectorExpr:
		return e.Sel
	}
	return nil
}

// baseType strips expr of stars, parentheses and type arguments.
func baseType(expr ast.Expr) ast.Expr {
	switch e := expr.(type) {
	case *ast.StarExpr:
		return baseType(e.X)
	case *ast.ParenExpr:
		return baseType(e.X)
	case *ast.IndexExpr:
		return baseType(e.X)
	case *ast.IndexListExpr:
		return baseType(e.X)
	}
	return expr
}

// receiverName returns the name of fn's receiver type, or "" for a function.
func receiverName(fn *ast.FuncDecl) string {
	for _, field := range fieldsOf(fn.Recv) {
		if name := baseName(field.Type); name != nil {
			return name.Name
		}
	}
	return ""
}

func fieldsOf(list *ast.FieldList) []*ast.Field {
	if list == nil {
		return nil
	}
	return list.List
}

// membersOf returns the fields of a struct or the elements of an interface.
func membersOf(expr ast.Expr) []*ast.Field {
	switch e := ast.Unparen(expr).(type) {
	case *ast.StructType:
		return fieldsOf(e.Fields)
	case *ast.InterfaceType:
		return fieldsOf(e.Methods)
	}
	return nil
}

// namesOf returns the names that field declares; an embedded one has its type's.
func namesOf(field *ast.Field) []*ast.Ident {
	if len(field.Names) > 0 {
		return field.Names
	}
	if name := baseName(field.Type); name != nil {
		return []*ast.Ident{name}
	}
	return nil
}

// member spells the name of a method or field as "Type.Name", and that of a
// function, whose owner is "", as it is.
func member(owner, name string) string {
	if owner == "" {
		return name
	}
	return owner + "." + name
}
