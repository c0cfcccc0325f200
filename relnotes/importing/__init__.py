"""Taking finished or hand-edited notes back as the written file."""
