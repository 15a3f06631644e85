{% macro writable_file() %}
-- One row if this connection writes to a file: its path.
select path
from duckdb_databases()
where database_name = current_database() and not readonly and path is not null
{% endmacro %}

{% macro memory_limit() %}
-- One row: the memory that the database may use.
select parse_formatted_bytes(current_setting('memory_limit')) as bytes
{% endmacro %}

{% macro checkpoint() %}
-- Moves the write-ahead log into the file.
checkpoint
{% endmacro %}
