"""What to ask the services for, the queue, budgets and resuming. It knows no service's syntax."""
