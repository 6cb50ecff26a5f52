package main

func Example() {
	main()
	// Output:
	// find_order: invalid arguments: order: want at least 1, got 0
	// Order 7 was lost in the post.
	// Approving refund {"order":7}
	// Order 7 is refunded.
}
