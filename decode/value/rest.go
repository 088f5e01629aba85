package value

// Rest returns an array of all the members but the first, without copying them.
// The new array takes the first member's place, which must be a plain value, so
// neither that member nor v may be used afterwards. Anything else gives the zero Value.
func (v Value) Rest() Value {
	if v.Kind() != Array || v.Len() == 0 || v.Index(0).Kind() >= Array {
		return Value{}
	}
	rest := Value{v.doc, v.at + 1}
	*rest.node() = *v.node()
	rest.node().number--
	v.node().number = 1
	return rest
}
