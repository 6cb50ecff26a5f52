package main

func Example() {
	main()
	// Output:
	// [search_tools]
	// [search_tools notes_add]
	// [search_tools notes_add]
}
