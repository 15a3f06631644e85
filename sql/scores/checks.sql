{% from "scores/scorings.sql" import remaining_scores %}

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

{% macro zeros_on_list(table, scoring, listed, columns) %}
-- One row: for each column, the share of zeros among the riskiest subscribers who have not left already.
select
{% for column in columns %}
    avg(case when {{ column.source }} = 0 then 1e0 else 0e0 end) as {{ column.source }}{{ "," if not loop.last }}
{% endfor %}
from {{ table | identifier }}
where id in (
    select subscriber_id from ({{ remaining_scores(scoring.scoring_id, scoring.month) }}) order by rank limit {{ listed }}
)
{% endmacro %}

{% macro zeros_overall(table, columns) %}
-- One row: the same share among everybody, and about how many values each column has.
select
{% for column in columns %}
    avg(case when {{ column.source }} <= 0 then 1e0 else 0e0 end) as {{ column.source }},
    approx_count_distinct({{ column.source }}) as {{ column.source }}_values{{ "," if not loop.last }}
{% endfor %}
from {{ table | identifier }}
{% endmacro %}
