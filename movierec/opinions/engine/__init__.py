"""Opinion mining by co-trained linear SVMs. It takes text, gives arrays, and imports no Django."""
