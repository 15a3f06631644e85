{% macro temporary_objects() %}
-- One row for each temporary table or view of this connection.
select
    table_name as name,
    'table' as kind
from duckdb_tables()
where temporary
union all
select
    view_name,
    'view'
from duckdb_views()
where temporary and not internal
{% endmacro %}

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
