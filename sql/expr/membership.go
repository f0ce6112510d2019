package expr

// Membership is a test of whether an array has a value, in either of its forms:
//
//	exists(Array, Element -> Value = Compared), which is how x = ANY (array) is analyzed
//	array_contains(Array, Value)
//
// Both are NULL for a NULL array, and where a NULL on either side leaves the answer open.
type Membership struct {
	Array, Value Expr
	// Compared reads only Element. It is that, or a cast of it.
	Element  *Column
	Compared Expr
	// IsStrict says that a NULL value gives NULL even if the array is empty.
	IsStrict bool
}

// AsMembership returns nil for any other expression, and for a volatile one.
func AsMembership(e Expr) *Membership {
	call, ok := e.(*Call)
	if !ok || call.Function.Name != "array_contains" && call.Function.Name != "exists" || !IsDeterministic(call) {
		return nil
	}
	test, isLambda := call.Args[1].(*Lambda)
	if !isLambda {
		element := &Column{DataType: call.Args[1].Type()}
		return &Membership{Array: call.Args[0], Value: call.Args[1], Element: element, Compared: element, IsStrict: true}
	}
	equality, ok := test.Body.(*Compare)
	if !ok || equality.Op != Equal {
		return nil
	}
	m := &Membership{Array: call.Args[0], Value: equality.Left, Element: test.Params[0], Compared: equality.Right}
	if Columns(m.Value).Has(m.Element.ID) {
		m.Value, m.Compared = m.Compared, m.Value
	}
	if Columns(m.Value).Intersects(SetOf(test.Params...)) || !Columns(m.Compared).SubsetOf(SetOf(m.Element)) {
		return nil
	}
	return m
}
