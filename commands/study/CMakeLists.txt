gpubench_folder(study PUBLIC gpubench_document gpubench_records)
gpubench_embed(study ../../tests/vectors/argon2-netbsd.jsonl ../../tests/vectors/lyra2-thesis.jsonl)
