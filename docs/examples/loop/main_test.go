package main

func Example() {
	main()
	// Output: I checked. Order 7 is on its way.
}
