"""What a method or a simulator is. Built-ins and users' plugins use the same decorators."""
