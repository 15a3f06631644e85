{% macro values(table, sources) %}
-- One row: about how many different values each column has.
select
{% for source in sources %}
    approx_count_distinct({{ source }}) as {{ source }},
{% endfor %}
from {{ table | identifier }}
{% endmacro %}

{% macro changes(snapshot, earlier, sources) %}
-- One row: how many subscribers of both snapshots have values in these columns, and how many have other ones now.
with pairs as (
    select
    {% for side in ("later", "earlier") %}
        [{% for source in sources %}nullif({{ side }}.{{ source }}::varchar, '0.0'), {% endfor %}] as {{ side }}_values,
    {% endfor %}
    from {{ snapshot.table | identifier }} as later
    inner join {{ earlier.table | identifier }} as earlier using (id)
)

select count(*) as compared, count(*) filter (where later_values is distinct from earlier_values) as changed
from pairs
where list_count(later_values) + list_count(earlier_values) > 0
{% endmacro %}
