Kind: {type: string, enum: [cat, dog]}
