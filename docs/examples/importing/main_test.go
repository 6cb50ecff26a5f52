package main

func Example() {
	main()
	// Output: {"city":"Berlin","highs":[15,20,25]}
}
